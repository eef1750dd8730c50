// SPDX-License-Identifier: GPL-2.0
/*
 * Defines the events of include/trace/events/kptrace.h, and fills in their records.
 * Only this file can see the structures that TRACE_EVENT() makes for them.
 */
#include <linux/errname.h>
#include <linux/module.h>
#include <linux/unaligned.h>
#include <linux/wordpart.h>

#include "../../types/types.h"
#include "internal.h"

/* Enabling one of these events arms the points, so they have their own reg function. */
#define trace_event_reg kptrace_event_reg
#define CREATE_TRACE_POINTS
#include <trace/events/kptrace.h>
#undef trace_event_reg

/* sets/syscalls.c fills in its records itself, through structures of the same layout. */
#define SAME_PLACE(record, event, member, field) \
	static_assert(offsetof(struct record, member) == \
		      offsetof(struct trace_event_raw_##event, field))

SAME_PLACE(kptrace_syscall_entry, kptrace_syscall, name, name);
SAME_PLACE(kptrace_syscall_entry, kptrace_syscall, nr, nr);
SAME_PLACE(kptrace_syscall_entry, kptrace_syscall, paths[1], __data_loc_path2);
SAME_PLACE(kptrace_syscall_return, kptrace_syscall_return, name, name);
SAME_PLACE(kptrace_syscall_return, kptrace_syscall_return, paths[1], __data_loc_path2);

struct trace_event_call * const kptrace_events[KPTRACE_NR_KINDS] = {
	[KPTRACE_RECORD_SYSCALL]		= &event_kptrace_syscall,
	[KPTRACE_RECORD_SYSCALL_RETURN]		= &event_kptrace_syscall_return,
	[KPTRACE_RECORD_CALL]			= &event_kptrace_call,
	[KPTRACE_RECORD_RETURN]			= &event_kptrace_return,
	[KPTRACE_RECORD_IRQ]			= &event_kptrace_irq,
	[KPTRACE_RECORD_IRQ_RETURN]		= &event_kptrace_irq_return,
	[KPTRACE_RECORD_SOFTIRQ]		= &event_kptrace_softirq,
	[KPTRACE_RECORD_SOFTIRQ_RETURN]		= &event_kptrace_softirq_return,
	[KPTRACE_RECORD_CALLBACK]		= &event_kptrace_callback,
	[KPTRACE_RECORD_CALLBACK_RETURN]	= &event_kptrace_callback_return,
	[KPTRACE_RECORD_SWITCH]			= &event_kptrace_switch,
	[KPTRACE_RECORD_TASK]			= &event_kptrace_task,
	[KPTRACE_RECORD_TIMER]			= &event_kptrace_timer,
	[KPTRACE_RECORD_MEMORY]			= &event_kptrace_memory,
	[KPTRACE_RECORD_PACKET]			= &event_kptrace_packet,
	[KPTRACE_RECORD_SOCKET]			= &event_kptrace_socket,
	[KPTRACE_RECORD_BLOCK]			= &event_kptrace_block,
	[KPTRACE_RECORD_MODULE]			= &event_kptrace_module,
	[KPTRACE_RECORD_PRINT]			= &event_kptrace_print,
	[KPTRACE_RECORD_MARK]			= &event_kptrace_mark,
	[KPTRACE_RECORD_PAUSE]			= &event_kptrace_pause,
	[KPTRACE_RECORD_RESTART]		= &event_kptrace_restart,
	[KPTRACE_RECORD_MISSED]			= &event_kptrace_missed,
};

/* Replace control characters with '?', since a newline would forge a line of the log. */
void kptrace_make_printable(char *text, unsigned int len)
{
	char *end = text + len;

	/* Skip a word at a time while there is no control character, as is usual. */
	for (; end - text >= sizeof(long); text += sizeof(long)) {
		unsigned long word = get_unaligned((unsigned long *)text);

		if ((word - REPEAT_BYTE(' ')) & ~word & REPEAT_BYTE(0x80))
			break;
	}
	for (; text < end; text++) {
		if ((unsigned char)*text < ' ')
			*text = '?';
	}
}

static __always_inline struct kptrace_text name_of(const struct kptrace_hit *hit)
{
	return (struct kptrace_text){ hit->point->name, hit->point->name_size };
}

/* @text with the size that a record gives it. NULL is taken for an empty string. */
static struct kptrace_text measure(const char *text)
{
	size_t len;

	if (!text)
		return KPTRACE_NO_TEXT;

	len = strnlen(text, KPTRACE_TEXT_SIZE - 1);
	if (unlikely(text[len]))
		kptrace_count_loss(KPTRACE_TRUNCATED);
	return (struct kptrace_text){ text, len + 1 };
}

/* Append a string that comes from user space, and so may have control characters. */
static __always_inline u32 put_printable(struct kptrace_record *record, struct kptrace_text text)
{
	char *place = (char *)record->entry + record->used;
	u32 loc = kptrace_put(record, text);

	kptrace_make_printable(place, text.size - 1);
	return loc;
}

void kptrace_log_call(struct kptrace_hit *hit, unsigned long func, const unsigned long *args,
		      unsigned int nr_args)
{
	struct trace_event_raw_kptrace_call *entry;
	const struct kptrace_text name = name_of(hit);
	struct kptrace_record record;
	unsigned long *fields;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_CALL, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->func = func;
	entry->call_site = hit->ip;
	entry->nr_args = nr_args;
	fields = (void *)entry + offsetof(typeof(*entry), arg0);
	memcpy(fields, args, KPTRACE_NR_ARGS * sizeof(*args));
	kptrace_trim_args(fields, nr_args);
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

static struct kptrace_text error_of(unsigned long word, u8 type)
{
	const u16 error = kfi_error_of(word, type);

	if (type == KFI_TYPE_VOID)
		return (struct kptrace_text){ "void", sizeof("void") };
	return error ? measure(errname(error) ?: "error") : KPTRACE_NO_TEXT;
}

/* @word is the register, and @type is as in types/value.h. */
void kptrace_log_return(struct kptrace_hit *hit, unsigned long func, unsigned long word, u8 type)
{
	const struct kptrace_text name = name_of(hit), error = error_of(word, type);
	struct trace_event_raw_kptrace_return *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_RETURN, sizeof(*entry),
				name.size + error.size);
	if (!entry)
		return;

	entry->ret = kfi_value_of(word, type);
	entry->ret_type = type;
	/* An error in the low half alone is taken for an int, which the size shows. */
	if (!type && error.size > 1 && !IS_ERR_VALUE(word)) {
		entry->ret = (int)word;
		entry->ret_type = sizeof(int);
	} else if ((type & KFI_TYPE_KIND) == KFI_TYPE_UNSIGNED) {
		entry->ret = (unsigned long)entry->ret;
	}
	entry->duration = hit->duration;
	entry->func = func;
	entry->__data_loc_name = kptrace_put(&record, name);
	entry->__data_loc_error = kptrace_put(&record, error);
	kptrace_commit(&record, hit);
}

void kptrace_log_interrupt(struct kptrace_hit *hit, enum kptrace_kind kind, int irq,
			   const char *handler)
{
	struct trace_event_raw_kptrace_interrupt *entry;
	const struct kptrace_text name = measure(handler);
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, kind, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->irq = irq;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

void kptrace_log_interrupt_return(struct kptrace_hit *hit, enum kptrace_kind kind, int irq,
				  const char *handler, int ret)
{
	struct trace_event_raw_kptrace_interrupt_return *entry;
	const struct kptrace_text name = measure(handler);
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, kind, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->duration = hit->duration;
	entry->irq = irq;
	entry->ret = ret;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

void kptrace_log_callback(struct kptrace_hit *hit, const void *func, const void *object)
{
	struct trace_event_raw_kptrace_callback *entry;
	const struct kptrace_text name = name_of(hit);
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_CALLBACK, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->func = (unsigned long)func;
	entry->object = (unsigned long)object;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

void kptrace_log_callback_return(struct kptrace_hit *hit, const void *func, const void *object)
{
	struct trace_event_raw_kptrace_callback_return *entry;
	const struct kptrace_text name = name_of(hit);
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_CALLBACK_RETURN, sizeof(*entry),
				name.size);
	if (!entry)
		return;
	entry->duration = hit->duration;
	entry->func = (unsigned long)func;
	entry->object = (unsigned long)object;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

void kptrace_log_switch(struct kptrace_hit *hit, const struct task_struct *prev, const char *state,
			const struct task_struct *next)
{
	struct trace_event_raw_kptrace_switch *entry;
	const struct kptrace_text letters = { state, 2 + !!state[1] };
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_SWITCH, sizeof(*entry), letters.size);
	if (!entry)
		return;
	memcpy(entry->prev_comm, prev->comm, TASK_COMM_LEN);
	memcpy(entry->next_comm, next->comm, TASK_COMM_LEN);
	entry->prev_pid = prev->pid;
	entry->next_pid = next->pid;
	entry->prev_prio = prev->prio;
	entry->next_prio = next->prio;
	entry->__data_loc_prev_state = kptrace_put(&record, letters);
	kptrace_commit(&record, hit);
}

void kptrace_log_task(struct kptrace_hit *hit, const struct task_struct *task, const char *key,
		      int value, const char *text)
{
	const struct kptrace_text name = name_of(hit), label = measure(key), more = measure(text);
	struct trace_event_raw_kptrace_task *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_TASK, sizeof(*entry),
				name.size + label.size + more.size);
	if (!entry)
		return;
	memcpy(entry->comm, task->comm, TASK_COMM_LEN);
	entry->pid = task->pid;
	entry->value = value;
	entry->__data_loc_name = kptrace_put(&record, name);
	entry->__data_loc_key = kptrace_put(&record, label);
	entry->__data_loc_text = put_printable(&record, more);
	kptrace_commit(&record, hit);
}

void kptrace_log_timer(struct kptrace_hit *hit, const void *timer, const void *func, s64 timeout,
		       u64 interval)
{
	struct trace_event_raw_kptrace_timer *entry;
	const struct kptrace_text name = name_of(hit);
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_TIMER, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->timeout = timeout;
	entry->interval = interval;
	entry->func = (unsigned long)func;
	entry->timer = (unsigned long)timer;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

static __always_inline void log_memory(struct kptrace_hit *hit, struct kptrace_text name,
				       const void *ptr, unsigned long bytes, gfp_t gfp,
				       unsigned long call_site)
{
	struct trace_event_raw_kptrace_memory *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_MEMORY, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->ptr = (unsigned long)ptr;
	entry->bytes = bytes;
	entry->call_site = call_site;
	entry->gfp = (__force unsigned int)gfp;
	/* Any task may free the memory, and set_event_pid would hide such a free. */
	entry->all_frees = READ_ONCE(hit->point->all_frees) && !kptrace_anybody_filters_pids();
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, hit);
}

void kptrace_log_memory(struct kptrace_hit *hit, const void *ptr, unsigned long bytes, gfp_t gfp,
			unsigned long call_site)
{
	log_memory(hit, name_of(hit), ptr, bytes, gfp, call_site);
}

/* Log a free under @name instead of the name of its point. */
void kptrace_log_free(struct kptrace_hit *hit, const char *name, const void *ptr,
		      unsigned long call_site)
{
	log_memory(hit, measure(name), ptr, 0, 0, call_site);
}

void kptrace_log_packet(struct kptrace_hit *hit, const void *skb, unsigned int bytes,
			unsigned int protocol, const char *device)
{
	const struct kptrace_text name = name_of(hit), where = measure(device);
	struct trace_event_raw_kptrace_packet *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_PACKET, sizeof(*entry),
				name.size + where.size);
	if (!entry)
		return;
	entry->skb = (unsigned long)skb;
	entry->bytes = bytes;
	entry->protocol = protocol;
	entry->__data_loc_name = kptrace_put(&record, name);
	entry->__data_loc_device = put_printable(&record, where);
	kptrace_commit(&record, hit);
}

void kptrace_log_socket(struct kptrace_hit *hit, const void *sock, const char *protocol, int ret,
			int flags)
{
	const struct kptrace_text name = name_of(hit), family = measure(protocol);
	struct trace_event_raw_kptrace_socket *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_SOCKET, sizeof(*entry),
				name.size + family.size);
	if (!entry)
		return;
	entry->sock = (unsigned long)sock;
	entry->ret = ret;
	entry->flags = flags;
	entry->__data_loc_name = kptrace_put(&record, name);
	entry->__data_loc_protocol = kptrace_put(&record, family);
	kptrace_commit(&record, hit);
}

void kptrace_log_block(struct kptrace_hit *hit, const char *device, const char *rwbs, u64 sector,
		       unsigned int bytes, int error)
{
	const struct kptrace_text name = name_of(hit), disk = measure(device), op = measure(rwbs);
	struct trace_event_raw_kptrace_block *entry;
	struct kptrace_record record;

	entry = kptrace_reserve(&record, hit, KPTRACE_RECORD_BLOCK, sizeof(*entry),
				name.size + disk.size + op.size);
	if (!entry)
		return;
	entry->sector = sector;
	entry->bytes = bytes;
	entry->error = error;
	entry->__data_loc_name = kptrace_put(&record, name);
	entry->__data_loc_device = kptrace_put(&record, disk);
	entry->__data_loc_rwbs = kptrace_put(&record, op);
	kptrace_commit(&record, hit);
}

#ifdef CONFIG_MODULES
void kptrace_log_module(const struct module *mod, bool gone)
{
	const struct kptrace_text name = { mod->name, strlen(mod->name) + 1 };
	struct trace_event_raw_kptrace_module *entry;
	const struct kptrace_hit hit = { };
	struct kptrace_record record;

	entry = kptrace_reserve(&record, &hit, KPTRACE_RECORD_MODULE, sizeof(*entry), name.size);
	if (!entry)
		return;
	entry->text = (unsigned long)mod->mem[MOD_TEXT].base;
	entry->text_size = mod->mem[MOD_TEXT].size;
	entry->init_text = (unsigned long)mod->mem[MOD_INIT_TEXT].base;
	entry->init_text_size = mod->mem[MOD_INIT_TEXT].size;
	entry->gone = gone;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_commit(&record, &hit);
}
#endif

/*
 * Log a kptrace_missed record for one @consumer, or for perf if that is NULL. @totals
 * is indexed by enum kptrace_miss.
 */
void kptrace_log_missed(const struct kfi_consumer *consumer, const char *point,
			const unsigned long *totals, bool closing)
{
	const struct kptrace_text name = measure(point);
	struct trace_event_raw_kptrace_missed *entry;
	struct kptrace_record record = {
		.used = sizeof(*entry),
		.size = sizeof(*entry) + name.size,
		.kind = KPTRACE_RECORD_MISSED,
		.context = tracing_gen_ctx_dec(),
	};

	entry = kptrace_reserve_scratch(0, record.size);
	if (!entry)
		return;
	record.entry = &entry->ent;
	entry->calls = totals[KPTRACE_MISSED_CALLS];
	entry->returns = totals[KPTRACE_MISSED_RETURNS];
	entry->disarmed = totals[KPTRACE_MISSED_POINTS];
	entry->closing = closing;
	entry->__data_loc_name = kptrace_put(&record, name);
	kptrace_write_unfiltered(consumer, &record);
	kptrace_scratch_put(record.size);
}

/* Log a message, even during a pause. Newlines at the end of @text are dropped. */
void kptrace_log_message(enum kptrace_kind kind, const char *text, unsigned long ip)
{
	const struct kptrace_hit hit = { .ip = ip };
	struct trace_event_raw_kptrace_message *entry;
	struct kptrace_text message = measure(text);
	struct kptrace_record record;

	while (message.size > 1 &&
	       (text[message.size - 2] == '\n' || text[message.size - 2] == '\r'))
		message.size--;

	entry = kptrace_reserve(&record, &hit, kind, sizeof(*entry), message.size);
	if (!entry)
		return;
	entry->ip = ip;
	entry->__data_loc_text = put_printable(&record, message);
	kptrace_commit(&record, &hit);
}
