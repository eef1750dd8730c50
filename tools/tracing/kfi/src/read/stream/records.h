/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every reader gives: calls, each after those that it made, and other
 * events, in the order of the trace. Times are in nanoseconds.
 */
#ifndef KFI_RECORDS_H
#define KFI_RECORDS_H

#include "util/util.h"

/* What the name of a kernel function says about how it spends its self time */
enum role {
	ROLE_NONE,
	ROLE_IDLE,		/* the idle loop */
	ROLE_SCHEDULE,		/* gives up the CPU; its caller knows whether by choice */
	ROLE_SLEEP,		/* does little but sleep */
	ROLE_PREEMPT,		/* does little but let the task be preempted */
	ROLE_MAY_PREEMPT,	/* the same, but usually returns at once */
	ROLE_RESCHEDULE,	/* calls schedule() only for a task that can go on running */
	ROLE_SWITCH,		/* a part of a context switch, so its caller left the CPU */
	ROLE_SPIN,		/* a busy wait */
};

enum role role_of(const char *name);

/**
 * struct func - a function, or a variable; one object for each, as long as the trace
 * @name: "0x..." if it has none
 * @address: 0 if the trace gives only names
 * @id: from 0, with no gaps
 * @role: from the name
 * @has_twin: another function in the trace has the same name
 */
struct func {
	const char	*name;
	uint64_t	address;
	uint32_t	id;
	enum role	role;
	bool		has_twin;
};

#define PID_UNKNOWN	(-1)

/**
 * struct task - a thread in one instance's records, from its fork to its exit. Each CPU's
 *	idle task is one. It lasts until the trace is read again.
 * @name: as of the last record that has been read, see task_name_at(); any bytes
 * @instance: "" for the top level
 * @pid: or PID_UNKNOWN; it becomes the leader's if the thread calls exec
 * @cpu: which one, for a pid of 0 or PID_UNKNOWN; else -1
 * @id: from 0, with no gaps
 */
struct task {
	const char	*name;
	const char	*instance;
	int		pid;
	int		cpu;
	uint32_t	id;
};

/* Each can interrupt those before it. */
enum context {
	CONTEXT_TASK,
	CONTEXT_SOFTIRQ,
	CONTEXT_HARDIRQ,
	CONTEXT_NMI,
};

/* The bits of a record's common_flags that give its context */
#define FLAG_HARDIRQ	0x08
#define FLAG_SOFTIRQ	0x10
#define FLAG_NMI	0x40

static inline enum context context_of(uint64_t flags)
{
	return flags & FLAG_NMI ? CONTEXT_NMI : flags & FLAG_HARDIRQ ? CONTEXT_HARDIRQ :
	       flags & FLAG_SOFTIRQ ? CONTEXT_SOFTIRQ : CONTEXT_TASK;
}

/**
 * struct origin - where and when a record was written
 * @task: in which
 * @time: on the trace's clock
 * @cpu: on which
 * @context: an enum context
 */
struct origin {
	const struct task	*task;
	uint64_t		time;
	uint16_t		cpu;
	uint8_t			context;
};

/* The first two are those of the kfi_call record. */
#define CALL_UNFINISHED		0x001
#define CALL_TAIL		0x002
#define CALL_UNSURE		0x100	/* lost records may count as its self time */
#define CALL_EXACT_START	0x200	/* else it is worked back from the stamp, or made up */
#define CALL_COSTED		0x400	/* the tracer's own time in it is known */

/**
 * struct call - one call of a function
 * @origin: just after its return
 * @func: what was called
 * @caller: the function with the call site, or NULL if the format has none
 * @start: when it was entered
 * @duration: for an unfinished call, its time so far
 * @self: what the nearest calls beneath it leave of that
 * @cost_inside: the tracer's time for this call alone that is in @duration, in picoseconds
 * @cost_outside: the rest of that, which is in the caller's @self
 * @run: the number of its run, or 0 if the trace does not say
 * @depth: more than that of any call around it, though not always by one
 * @flags: CALL_*
 * @logged_ahead: how many of its task's latest trees ran after its return, though logged before it
 */
struct call {
	struct origin		origin;
	const struct func	*func;
	const struct func	*caller;
	uint64_t		start;
	uint64_t		duration;
	uint64_t		self;
	uint32_t		cost_inside;
	uint32_t		cost_outside;
	uint32_t		run;
	uint16_t		depth;
	uint16_t		flags;
	uint16_t		logged_ahead;
};

/**
 * struct field - of an event
 * @name: as in the record's format
 * @text: a string, or the function that an address of code is in; else NULL
 * @number: with its sign extended; 0 for a string
 */
struct field {
	const char	*name;
	const char	*text;
	uint64_t	number;
};

#define FIELDS_MAX	32

/**
 * struct event - any other record
 * @origin: when it was written
 * @kind: the record's name: "kptrace_syscall", "ksym_access", "sched_switch"
 * @count: of @fields
 * @fields: text has only those that the kernel prints, and hashes pointers.
 *	A "kernel_stack" or "user_stack" has one, "stack", with a frame on each line.
 */
struct event {
	struct origin	origin;
	const char	*kind;
	size_t		count;
	struct field	fields[FIELDS_MAX];
};

/* A field that is missing reads as NULL, "" or 0. */
const struct field *event_field(const struct event *event, const char *name);
const char *event_text(const struct event *event, const char *name);
uint64_t event_number(const struct event *event, const char *name);
void event_add(struct event *event, const char *name, const char *text, uint64_t number);
bool is_code_field(const char *name);
bool is_switch(const struct event *event);
bool is_recorder_mark(const struct event *event);

/**
 * struct gap - records are missing before the next one of a CPU
 * @instance: whose buffer
 * @time: of that next record, or of the last one read if that is not known
 * @count: 0 if it is not known
 * @cpu: -1 for any
 */
struct gap {
	const char	*instance;
	uint64_t	time;
	uint64_t	count;
	int		cpu;
};

/**
 * struct sink - what takes the stream. Its arguments last only for the call.
 * @call: may be NULL, like the others
 * @event: kfi_start and kfi_stop too
 * @gap: lost records
 * @data: for those
 */
struct sink {
	void	(*call)(void *data, const struct call *call);
	void	(*event)(void *data, const struct event *event);
	void	(*gap)(void *data, const struct gap *gap);
	void	*data;
};

#endif
