/* SPDX-License-Identifier: GPL-2.0 */
/* The kinds of record, and the functions that fill in and write them */
#ifndef _KFI_KPTRACE_RECORDS_H
#define _KFI_KPTRACE_RECORDS_H

#include <linux/string.h>
#include <linux/types.h>

struct kptrace_hit;
struct module;
struct task_struct;

enum kptrace_kind {
	KPTRACE_RECORD_SYSCALL,
	KPTRACE_RECORD_SYSCALL_RETURN,
	KPTRACE_RECORD_CALL,
	KPTRACE_RECORD_RETURN,
	KPTRACE_RECORD_IRQ,
	KPTRACE_RECORD_IRQ_RETURN,
	KPTRACE_RECORD_SOFTIRQ,
	KPTRACE_RECORD_SOFTIRQ_RETURN,
	KPTRACE_RECORD_CALLBACK,
	KPTRACE_RECORD_CALLBACK_RETURN,
	KPTRACE_RECORD_SWITCH,
	KPTRACE_RECORD_TASK,
	KPTRACE_RECORD_TIMER,
	KPTRACE_RECORD_MEMORY,
	KPTRACE_RECORD_PACKET,
	KPTRACE_RECORD_SOCKET,
	KPTRACE_RECORD_BLOCK,
	KPTRACE_RECORD_MODULE,
	KPTRACE_RECORD_PRINT,
	KPTRACE_RECORD_MARK,
	KPTRACE_RECORD_PAUSE,
	KPTRACE_RECORD_RESTART,
	KPTRACE_RECORD_MISSED,
	KPTRACE_NR_KINDS
};

/* The counts in a kptrace_missed record */
enum kptrace_miss {
	KPTRACE_MISSED_CALLS,		/* neither the entry nor the return was seen */
	KPTRACE_MISSED_RETURNS,		/* only the entry was seen */
	KPTRACE_MISSED_POINTS,		/* a point was not armed, since ftrace was disabled */
	KPTRACE_NR_MISSES
};

#define KPTRACE_NR_ARGS		6

/* The size of the longest text or path in a record, with its NUL */
#define KPTRACE_TEXT_SIZE	1024

/* A string, and its size with the NUL */
struct kptrace_text {
	const char	*bytes;
	unsigned int	size;
};

#define KPTRACE_NO_TEXT		((struct kptrace_text){ "", 1 })

void kptrace_make_printable(char *text, unsigned int len);

void kptrace_log_call(struct kptrace_hit *hit, unsigned long func, const unsigned long *args,
		      unsigned int nr_args);
void kptrace_log_return(struct kptrace_hit *hit, unsigned long func, unsigned long word, u8 type);
void kptrace_log_interrupt(struct kptrace_hit *hit, enum kptrace_kind kind, int irq,
			   const char *name);
void kptrace_log_interrupt_return(struct kptrace_hit *hit, enum kptrace_kind kind, int irq,
				  const char *name, int ret);
void kptrace_log_callback(struct kptrace_hit *hit, const void *func, const void *object);
void kptrace_log_callback_return(struct kptrace_hit *hit, const void *func, const void *object);
void kptrace_log_switch(struct kptrace_hit *hit, const struct task_struct *prev, const char *state,
			const struct task_struct *next);
void kptrace_log_task(struct kptrace_hit *hit, const struct task_struct *task, const char *key,
		      int value, const char *text);
void kptrace_log_timer(struct kptrace_hit *hit, const void *timer, const void *func, s64 timeout,
		       u64 interval);
void kptrace_log_memory(struct kptrace_hit *hit, const void *ptr, unsigned long bytes, gfp_t gfp,
			unsigned long call_site);
void kptrace_log_free(struct kptrace_hit *hit, const char *name, const void *ptr,
		      unsigned long call_site);
void kptrace_log_packet(struct kptrace_hit *hit, const void *skb, unsigned int bytes,
			unsigned int protocol, const char *device);
void kptrace_log_socket(struct kptrace_hit *hit, const void *sock, const char *protocol, int ret,
			int flags);
void kptrace_log_block(struct kptrace_hit *hit, const char *device, const char *rwbs, u64 sector,
		       unsigned int bytes, int error);
void kptrace_log_module(const struct module *mod, bool gone);
void kptrace_log_message(enum kptrace_kind kind, const char *text, unsigned long ip);

#endif /* _KFI_KPTRACE_RECORDS_H */
