/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of the stream. A reader produces calls, other events and gaps in the
 * order of the trace, so each call comes after the calls that it made. Times are in
 * nanoseconds.
 */
#ifndef KFI_RECORDS_H
#define KFI_RECORDS_H

#include "types/types.h"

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
 * struct func - a function or a variable; each has one object, which lives as long as the trace
 * @name: its symbol, or "0x..." if it has none
 * @address: its address, or 0 if the trace gives only names
 * @id: a serial number from 0
 * @role: derived from the name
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
 * struct task - a thread in one instance's records, from its fork to its exit. Each CPU's idle task
 *	is a separate task. The object is valid until the trace is read again.
 * @name: its name at the latest record, which may hold any bytes; see task_name_at()
 * @instance: the name of the instance; "" for the top level
 * @pid: its pid or PID_UNKNOWN; a thread that calls exec takes its leader's pid
 * @cpu: its CPU if @pid is 0 or PID_UNKNOWN; else -1
 * @id: a serial number from 0
 */
struct task {
	const char	*name;
	const char	*instance;
	int		pid;
	int		cpu;
	uint32_t	id;
};

/* Each context can interrupt the ones before it. */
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
 * @task: the task that was running
 * @time: the record's timestamp, on the trace's clock
 * @cpu: the CPU that wrote the record
 * @context: an enum context
 */
struct origin {
	const struct task	*task;
	uint64_t		time;
	uint16_t		cpu;
	uint8_t			context;
};

/* The flags of a call. Those of CALL_RECORDED have the same values as in its record. */
#define CALL_UNFINISHED		0x001
#define CALL_TAIL		0x002
#define CALL_RESULT		0x004	/* its result is known */
#define CALL_ARGS		0x008	/* its arguments are known */
#define CALL_TRANSLATED		0x010	/* the last call that it made failed with another error */
#define CALL_GIVEN		0x0e0	/* see given_in() */
#define CALL_BLIND		0x100	/* it failed, and the kernel cannot tell CALL_GIVEN */
#define CALL_RECORDED		0x1ff
#define CALL_EXACT_START	0x200	/* the kernel recorded the start; it is no estimate */
#define CALL_COSTED		0x400	/* the tracer's own time in it is known */
#define CALL_SPLIT		0x800	/* the kernel has logged its parts */
#define CALL_PARTS_LOST		0x1000	/* the record of its parts may have been lost */
#define CALL_UNSURE		0x2000	/* its self time may include lost calls */
#define CALL_COUNTED		0x4000	/* the kernel has counted the dropped calls beneath it */

#define GIVEN_SHIFT	5
#define GIVEN_STALE	7

/*
 * Where the error of a call was at its entry: the number of an argument, GIVEN_STALE for
 * the register of the result, or 0 for nowhere.
 */
static inline unsigned int given_in(uint16_t flags)
{
	return (flags & CALL_GIVEN) >> GIVEN_SHIFT;
}

/**
 * struct call_values - the result and the arguments of a call, as far as its flags say
 * @result: the word that it returned
 * @args: the words that it was given
 * @error: the errno in @result, or 0
 * @type: the type of @result; see types/words.h
 * @nr_args: the number of @args
 */
struct call_values {
	uint64_t	result;
	uint64_t	args[ARGS_MAX];
	uint16_t	error;
	uint8_t		type;
	uint8_t		nr_args;
};

/**
 * struct call_parts - the time in which a call did not run, as the kfi tracer measures it
 * @sleeping: its task was asleep
 * @runnable: its task was waiting for a CPU
 * @preempted: the part of @runnable that followed a preemption, and not a wake-up
 * @interrupted: the CPU was in an interrupt
 */
struct call_parts {
	uint64_t	sleeping;
	uint64_t	runnable;
	uint64_t	preempted;
	uint64_t	interrupted;
};

/**
 * struct call - one call of a function
 * @origin: that of its record, which is written just after the return
 * @func: the function that was called
 * @caller: the function with the call site, or NULL if the format has none
 * @start: when it was entered
 * @duration: for an unfinished call, its time so far
 * @self: @duration minus the durations of the nearest recorded calls beneath it
 * @parts: with CALL_SPLIT, the parts of @duration
 * @values: with CALL_RESULT or CALL_ARGS, what it returned and was given
 * @cost_inside: the tracer's time in @self for this call and for @dropped, in picoseconds
 * @cost_outside: the rest of the tracer's time for this call, which is in the caller's @self
 * @dropped: the calls under mintime whose nearest recorded caller this is, if they were counted
 * @run: the number of its run, or 0 if the trace does not say
 * @depth: greater than the depth of every call around it, though not always by one
 * @flags: CALL_*
 * @logged_ahead: how many of the task's latest trees were logged before this call, but ran after
 *	its return
 */
struct call {
	struct origin		origin;
	const struct func	*func;
	const struct func	*caller;
	uint64_t		start;
	uint64_t		duration;
	uint64_t		self;
	struct call_parts	parts;
	struct call_values	values;
	uint64_t		cost_inside;
	uint32_t		cost_outside;
	uint32_t		dropped;
	uint32_t		run;
	uint16_t		depth;
	uint16_t		flags;
	uint16_t		logged_ahead;
};

/**
 * struct field - a field of an event
 * @name: its name in the record's format
 * @text: a string, or the name of the function for a code address; else NULL
 * @number: the value, sign-extended; 0 for a string
 */
struct field {
	const char	*name;
	const char	*text;
	uint64_t	number;
};

#define FIELDS_MAX	32

/**
 * struct event - any record that is not a call
 * @origin: where and when it was written
 * @kind: the record's name: "kptrace_syscall", "ksym_access", "sched_switch"
 * @count: the number of @fields
 * @fields: the fields; a log in text has only those that the kernel prints, and its pointers are
 *	hashed. A "kernel_stack" or "user_stack" has one field, "stack", with a frame on each
 *	line. A "kfi_wait" or "kfi_delay" also has "start": its "since" on the trace's clock.
 *	So does a "kfi_sample": its "at" less its "duration".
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
bool is_wait_record(const struct event *event);
bool is_sample(const struct event *event);
struct call_parts parts_of_event(const struct event *event);
bool is_switch(const struct event *event);
bool is_recorder_mark(const struct event *event);

/**
 * struct gap - a place where records of a CPU are missing
 * @instance: the instance whose buffer lost them
 * @time: the timestamp of the next record or, if that is not known, of the last one read
 * @count: the number of lost records, or 0 if it is not known
 * @cpu: the CPU, or -1 if it may be any
 */
struct gap {
	const char	*instance;
	uint64_t	time;
	uint64_t	count;
	int		cpu;
};

/**
 * struct sink - the consumer of the stream. Each callback may be NULL, and its record is valid only
 *	during the call.
 * @call: receives each call
 * @event: receives each other record, including kfi_start and kfi_stop
 * @gap: receives each loss of records
 * @data: is passed to the callbacks
 */
struct sink {
	void	(*call)(void *data, const struct call *call);
	void	(*event)(void *data, const struct event *event);
	void	(*gap)(void *data, const struct gap *gap);
	void	*data;
};

#endif
