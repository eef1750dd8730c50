/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Objects that come and go in known ways, and bugs that write to them. The selftests know
 * these by name. They are global so that the compiler neither clones nor merges them.
 */
#ifndef _KFI_TESTS_HEAP_H
#define _KFI_TESTS_HEAP_H

#include <linux/percpu.h>
#include <linux/slab.h>

struct work_struct;

/* The commands name a connection by its index in a table of this size. */
#define KSYM_HEAP_CONNS	4

/* The offsets are in the selftests and in the manual. */
struct ksym_conn {
	u32			id;		/*  0 */
	char			name[12];	/*  4 */
	u32			state;		/* 16 */
	int			users;		/* 20 */
	unsigned int		is_open:1;	/* 24, mask 0x1 */
	int			level:3;	/* 24, mask 0xe */
	unsigned int		retries:4;	/* 24, mask 0xf0 */
	struct ksym_conn	*peer;		/* 32; SLUB keeps its list here */
	struct rcu_head		rcu;		/* 40 */
	u64			bytes;		/* 56 */
};

struct ksym_totals {
	u32	packets;
	u32	errors;
};

/* The ways in which ksym_heap_cycle() gets and frees its memory */
enum ksym_heap_kind {
	KSYM_HEAP_KMALLOC,
	KSYM_HEAP_BULK,
	KSYM_HEAP_RCU,
	KSYM_HEAP_EMBEDDED,
	KSYM_HEAP_LARGE,
	KSYM_HEAP_PAGE,
	KSYM_HEAP_VMALLOC,
	KSYM_HEAP_POOL,
	KSYM_HEAP_KINDS
};

extern struct kmem_cache *ksym_conn_cache;
extern struct ksym_conn *ksym_conn_current;
DECLARE_PER_CPU(struct ksym_totals, ksym_totals);

/* heap.c says what each command does. They return 0 or an errno. */
int ksym_heap_open(u64 index, u64 id);
int ksym_heap_close(u64 index, u64 unused);
int ksym_heap_select(u64 index, u64 unused);
int ksym_heap_link(u64 index, u64 peer);
int ksym_heap_use(u64 index, u64 flags);
int ksym_heap_set(u64 index, u64 state);
int ksym_heap_hold(u64 index, u64 unused);
int ksym_heap_release(u64 index, u64 unused);
int ksym_heap_level(u64 index, u64 level);
int ksym_heap_retry(u64 index, u64 unused);
int ksym_heap_rename(u64 index, u64 len);
int ksym_heap_stale(u64 index, u64 state);
int ksym_heap_interrupt(u64 index, u64 state);
int ksym_heap_alias(u64 index, u64 state);
int ksym_heap_atomic(u64 state, u64 unused);
int ksym_heap_cycle(u64 kind, u64 is_buggy);
int ksym_heap_dangers(u64 address, u64 unused);
int ksym_heap_churn(u64 objects, u64 in_parallel);
int ksym_heap_count(u64 cpu, u64 unused);
int ksym_heap_remote(u64 cpu, u64 errors);
int ksym_heap_reset(u64 unused, u64 unused2);
bool ksym_heap_is_open(u64 index);

/* Helpers of those, whose names the selftests expect in watches, stacks and records */
struct ksym_conn *ksym_conn_open(u32 id, gfp_t flags);
struct ksym_conn *ksym_conn_make(enum ksym_heap_kind kind);
void ksym_conn_close(struct ksym_conn *conn);
void ksym_conn_put_back(struct ksym_conn *conn);
void ksym_conn_use(int flags, struct ksym_conn *conn);
void ksym_conn_set_state(struct ksym_conn *conn, u32 state);
void ksym_conn_squat(struct ksym_conn *conn);
void ksym_conn_hold(struct ksym_conn *conn);
void ksym_conn_release(struct ksym_conn *conn);
void ksym_conn_late_reply(struct ksym_conn *conn, u32 state);
void ksym_conn_rename_work(struct work_struct *work);
void ksym_conn_interrupt(void *data);
void ksym_count_error(void *unused);
void ksym_reset_errors(void *data);

#endif /* _KFI_TESTS_HEAP_H */
