// SPDX-License-Identifier: GPL-2.0
/* The connections of a driver that has bugs. None of the bugs harms the rest of the kernel. */
#include <linux/cpu.h>
#include <linux/mm.h>
#include <linux/smp.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "heap.h"

/* What the next owner of some memory writes. No watch may report it. */
#define SQUATTED	0xbad
/* Marks the memory of a connection that has been closed */
#define CLOSED		0xc105edc105edULL
/* How many connections each worker of ksym_heap_churn() keeps open */
#define WINDOW		3

struct kmem_cache *ksym_conn_cache;
struct ksym_conn *ksym_conn_current;
DEFINE_PER_CPU(struct ksym_totals, ksym_totals);

static struct ksym_conn *conns[KSYM_HEAP_CONNS];
static struct ksym_conn *closed[KSYM_HEAP_CONNS];
static struct ksym_conn pool;
/* Destroying this cache waits for the kfree_rcu() of its one object. */
static struct kmem_cache *rcu_cache;

noinline struct ksym_conn *ksym_conn_open(u32 id, gfp_t flags)
{
	struct ksym_conn *conn = kmem_cache_zalloc(ksym_conn_cache, flags);

	if (conn)
		conn->id = id;
	return conn;
}

noinline void ksym_conn_close(struct ksym_conn *conn)
{
	kmem_cache_free(ksym_conn_cache, conn);
	/* A tail call would keep this function out of the stack. */
	barrier();
}

noinline void ksym_conn_use(int flags, struct ksym_conn *conn)
{
	barrier_data(conn);
	OPTIMIZER_HIDE_VAR(flags);
}

noinline void ksym_conn_set_state(struct ksym_conn *conn, u32 state)
{
	WRITE_ONCE(conn->state, state);
}

noinline void ksym_conn_squat(struct ksym_conn *conn)
{
	WRITE_ONCE(conn->state, SQUATTED);
}

int ksym_heap_open(u64 index, u64 id)
{
	if (conns[index])
		return -EEXIST;
	conns[index] = ksym_conn_open(id, GFP_KERNEL);
	return conns[index] ? 0 : -ENOMEM;
}

/* This leaves every pointer to the connection as it is. */
int ksym_heap_close(u64 index, u64 unused)
{
	closed[index] = conns[index];
	conns[index] = NULL;
	closed[index]->bytes = CLOSED;
	ksym_conn_close(closed[index]);
	return 0;
}

bool ksym_heap_is_open(u64 index)
{
	return conns[index];
}

/* Close all connections, forget them, and clear the totals. */
int ksym_heap_reset(u64 unused, u64 unused2)
{
	unsigned int cpu;

	WRITE_ONCE(ksym_conn_current, NULL);
	for (unsigned int i = 0; i < KSYM_HEAP_CONNS; i++) {
		if (conns[i])
			ksym_heap_close(i, 0);
		closed[i] = NULL;
	}
	for_each_possible_cpu(cpu)
		per_cpu(ksym_totals, cpu).errors = 0;
	return 0;
}

/* An index that is not open gives NULL. */
noinline int ksym_heap_select(u64 index, u64 unused)
{
	WRITE_ONCE(ksym_conn_current, conns[index]);
	return 0;
}

int ksym_heap_link(u64 index, u64 peer)
{
	WRITE_ONCE(conns[index]->peer, conns[peer % KSYM_HEAP_CONNS]);
	return 0;
}

noinline int ksym_heap_use(u64 index, u64 flags)
{
	ksym_conn_use(flags, conns[index]);
	return 0;
}

int ksym_heap_set(u64 index, u64 state)
{
	ksym_conn_set_state(conns[index], state);
	return 0;
}

noinline void ksym_conn_hold(struct ksym_conn *conn)
{
	WRITE_ONCE(conn->users, conn->users + 1);
}

noinline void ksym_conn_release(struct ksym_conn *conn)
{
	WRITE_ONCE(conn->users, conn->users - 1);
}

int ksym_heap_hold(u64 index, u64 unused)
{
	ksym_conn_hold(conns[index]);
	return 0;
}

/* The bug: nothing checks that the connection is held. */
int ksym_heap_release(u64 index, u64 unused)
{
	ksym_conn_release(conns[index]);
	return 0;
}

/* The levels from 4 up are negative. */
noinline int ksym_heap_level(u64 index, u64 level)
{
	conns[index]->level = sign_extend32(level, 2);
	return 0;
}

noinline int ksym_heap_retry(u64 index, u64 unused)
{
	conns[index]->retries++;
	return 0;
}

struct renaming {
	struct work_struct	work;
	struct ksym_conn	*conn;
	size_t			len;
};

static const char long_name[] = "far-too-longAAAA";

/* The bug: a name of over 12 bytes runs into the state. */
noinline void ksym_conn_rename_work(struct work_struct *work)
{
	const struct renaming *renaming = container_of(work, struct renaming, work);
	char *name = renaming->conn->name;

	OPTIMIZER_HIDE_VAR(name);
	memcpy(name, long_name, renaming->len);
	barrier();
}

int ksym_heap_rename(u64 index, u64 len)
{
	struct renaming renaming = { .conn = conns[index], .len = len };

	if (len > strlen(long_name))
		return -ERANGE;

	INIT_WORK_ONSTACK(&renaming.work, ksym_conn_rename_work);
	schedule_work(&renaming.work);
	flush_work(&renaming.work);
	destroy_work_on_stack(&renaming.work);
	return 0;
}

noinline void ksym_conn_late_reply(struct ksym_conn *conn, u32 state)
{
	WRITE_ONCE(conn->state, state);
}

/* The bug: the connection has been closed. This fails if its memory has another owner by now. */
int ksym_heap_stale(u64 index, u64 state)
{
	struct ksym_conn *conn = closed[index];

	if (!conn || !PageSlab(virt_to_head_page(conn)) || conn->bytes != CLOSED)
		return -ENOENT;
	ksym_conn_late_reply(conn, state);
	return 0;
}

struct remote_write {
	u32		*word;
	u32		value;
};

/* Run @function in an interrupt of some CPU other than @cpu, if there is one. */
static int run_elsewhere(unsigned int cpu, smp_call_func_t function, u32 *word, u32 value)
{
	struct remote_write write = { word, value };
	const unsigned int other = cpumask_any_but(cpu_online_mask, cpu);

	return smp_call_function_single(other < nr_cpu_ids ? other : cpu, function, &write, true);
}

noinline void ksym_conn_interrupt(void *data)
{
	const struct remote_write *write = data;

	WRITE_ONCE(*write->word, write->value);
}

int ksym_heap_interrupt(u64 index, u64 state)
{
	guard(preempt)();
	return run_elsewhere(smp_processor_id(), ksym_conn_interrupt, &conns[index]->state, state);
}

/* A write through another mapping, which a watchpoint sees no more than it sees DMA */
int ksym_heap_alias(u64 index, u64 state)
{
	u32 *word = &conns[index]->state;
	struct page *page = virt_to_page(word);
	void *alias = vmap(&page, 1, VM_MAP, PAGE_KERNEL);

	if (!alias)
		return -ENOMEM;
	WRITE_ONCE(*(u32 *)(alias + offset_in_page(word)), state);
	vunmap(alias);
	return 0;
}

/* The whole life of a connection, during which this CPU takes no interrupt */
int ksym_heap_atomic(u64 state, u64 unused)
{
	struct ksym_conn *conn;

	guard(irqsave)();

	conn = ksym_conn_open(0, GFP_ATOMIC);
	if (!conn)
		return -ENOMEM;
	WRITE_ONCE(ksym_conn_current, conn);
	ksym_conn_set_state(conn, state);
	WRITE_ONCE(ksym_conn_current, NULL);
	ksym_conn_close(conn);
	return 0;
}

static struct ksym_conn *allocate(enum ksym_heap_kind kind)
{
	struct ksym_conn *conn = NULL;

	switch (kind) {
	case KSYM_HEAP_BULK:
		kmem_cache_alloc_bulk(ksym_conn_cache, GFP_KERNEL | __GFP_ZERO, 1, (void **)&conn);
		return conn;
	case KSYM_HEAP_RCU:
		rcu_cache = kmem_cache_create("ksym_rcu", sizeof(*conn), 0, SLAB_NO_MERGE, NULL);
		conn = rcu_cache ? kmem_cache_zalloc(rcu_cache, GFP_KERNEL) : NULL;
		if (!conn)
			kmem_cache_destroy(rcu_cache);
		return conn;
	case KSYM_HEAP_EMBEDDED:
		conn = kcalloc(2, sizeof(*conn), GFP_KERNEL);
		return conn ? conn + 1 : NULL;
	case KSYM_HEAP_LARGE:
		return kzalloc(2 * KMALLOC_MAX_CACHE_SIZE, GFP_KERNEL);
	case KSYM_HEAP_PAGE:
		return (void *)get_zeroed_page(GFP_KERNEL);
	case KSYM_HEAP_VMALLOC:
		return vzalloc(sizeof(*conn));
	case KSYM_HEAP_POOL:
		return memset(&pool, 0, sizeof(pool));
	default:
		return kzalloc(sizeof(*conn), GFP_KERNEL);
	}
}

noinline struct ksym_conn *ksym_conn_make(enum ksym_heap_kind kind)
{
	struct ksym_conn *conn = allocate(kind);

	barrier_data(conn);
	return conn;
}

/* The pool marks its free connection, as an allocator poisons one. */
noinline void ksym_conn_put_back(struct ksym_conn *conn)
{
	WRITE_ONCE(conn->state, U32_MAX);
}

static void deallocate(enum ksym_heap_kind kind, struct ksym_conn *conn)
{
	switch (kind) {
	case KSYM_HEAP_BULK:
		kmem_cache_free_bulk(ksym_conn_cache, 1, (void **)&conn);
		break;
	case KSYM_HEAP_RCU:
		kfree_rcu(conn, rcu);
		kmem_cache_destroy(rcu_cache);
		break;
	case KSYM_HEAP_EMBEDDED:
		kfree(conn - 1);
		break;
	case KSYM_HEAP_PAGE:
		free_page((unsigned long)conn);
		break;
	case KSYM_HEAP_POOL:
		ksym_conn_put_back(conn);
		break;
	default:
		kvfree(conn);
	}
}

/*
 * A connection of @kind gets the state 1, and is freed. Then the memory gets another
 * owner. With @is_buggy, the pool's connection is written after its free, with 2.
 */
int ksym_heap_cycle(u64 kind, u64 is_buggy)
{
	struct ksym_conn *conn = ksym_conn_make(kind);

	if (!conn)
		return -ENOMEM;
	ksym_conn_set_state(conn, 1);
	deallocate(kind, conn);

	if (is_buggy && kind == KSYM_HEAP_POOL) {
		ksym_conn_late_reply(conn, 2);
		return 0;
	}

	conn = allocate(kind);
	if (!conn)
		return -ENOMEM;
	ksym_conn_squat(conn);
	deallocate(kind, conn);
	return 0;
}

static void offer_own_stack(void *unused)
{
	struct ksym_conn conn;

	ksym_conn_use(0, &conn);
}

/* Give ksym_conn_use() eight pointers to what must not be watched. @address is one of them. */
int ksym_heap_dangers(u64 address, u64 unused)
{
	/* The guard page after this one is sure not to be mapped. */
	char *page __free(kvfree) = vmalloc(PAGE_SIZE);
	void *const pointers[] = {
		current_thread_info(), (void *)PAGE_SIZE, PTR_ALIGN((void *)ksym_conn_open, 8),
		(void *)address, (char *)&pool + 1, page + PAGE_SIZE,
	};

	if (!page)
		return -ENOMEM;
	for (size_t i = 0; i < ARRAY_SIZE(pointers); i++)
		ksym_conn_use(0, pointers[i]);
	offer_own_stack(NULL);

	guard(preempt)();
	return run_elsewhere(smp_processor_id(), offer_own_stack, NULL, 0);
}

struct churner {
	struct work_struct	work;
	atomic_t		*left;
	int			error;
};

/* Each connection gets its id as its state. Between two, the memory has another owner. */
static void churn(struct work_struct *work)
{
	struct churner *churner = container_of(work, struct churner, work);
	struct ksym_conn *window[WINDOW] = { }, *squatter;
	unsigned int next = 0;
	int id;

	while ((id = atomic_fetch_dec(churner->left)) > 0) {
		struct ksym_conn *conn = ksym_conn_open(id, GFP_KERNEL);

		if (!conn) {
			churner->error = -ENOMEM;
			break;
		}
		ksym_conn_set_state(conn, id << 16);
		swap(conn, window[next]);
		next = (next + 1) % WINDOW;
		if (conn) {
			ksym_conn_set_state(conn, conn->id << 16 | 1);
			ksym_conn_close(conn);
		}

		squatter = kmem_cache_alloc(ksym_conn_cache, GFP_KERNEL);
		if (squatter) {
			ksym_conn_squat(squatter);
			kmem_cache_free(ksym_conn_cache, squatter);
		}
		cond_resched();
	}

	for (unsigned int i = 0; i < WINDOW; i++) {
		if (window[i])
			ksym_conn_close(window[i]);
	}
}

/* So many connections come and go, in one worker, or with @in_parallel in two at once. */
int ksym_heap_churn(u64 objects, u64 in_parallel)
{
	atomic_t left = ATOMIC_INIT(objects);
	struct churner churners[2];
	const size_t nr = in_parallel ? ARRAY_SIZE(churners) : 1;
	int error = 0;

	for (size_t i = 0; i < nr; i++) {
		churners[i] = (struct churner){ .left = &left };
		INIT_WORK_ONSTACK(&churners[i].work, churn);
		queue_work_on(cpumask_nth(i % num_online_cpus(), cpu_online_mask) % nr_cpu_ids,
			      system_long_wq, &churners[i].work);
	}
	for (size_t i = 0; i < nr; i++) {
		flush_work(&churners[i].work);
		destroy_work_on_stack(&churners[i].work);
		error = error ?: churners[i].error;
	}
	return error;
}

noinline void ksym_count_error(void *unused)
{
	__this_cpu_write(ksym_totals.errors, __this_cpu_read(ksym_totals.errors) + 1);
}

/* @cpu counts an error in its own copy, as it should. */
int ksym_heap_count(u64 cpu, u64 unused)
{
	return smp_call_function_single(cpu, ksym_count_error, NULL, true);
}

noinline void ksym_reset_errors(void *data)
{
	const struct remote_write *write = data;

	WRITE_ONCE(*write->word, write->value);
}

/* The bug: another CPU writes the copy of @cpu. */
int ksym_heap_remote(u64 cpu, u64 errors)
{
	if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
		return -ENXIO;
	return run_elsewhere(cpu, ksym_reset_errors, &per_cpu(ksym_totals, cpu).errors, errors);
}
