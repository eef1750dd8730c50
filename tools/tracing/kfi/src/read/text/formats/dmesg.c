// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's log of a boot with initcall_debug:
 *
 *   [    0.100000] calling  demo_init+0x0/0x40 @ 1
 *   [    0.350000] initcall demo_init+0x0/0x40 returned 0 after 250000 usecs
 *
 * These become the events that the kernel logs for an initcall, and every other
 * message becomes a console event. The boot ends when the kernel starts init.
 */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "read/text/formats/formats.h"

#define FIRST_MESSAGE	"Linux version "

/**
 * struct dmesg - the boot that is being read
 * @first_line: the number of the line at which it begins
 * @has_prefix: the kernel's messages have a prefix, so lines without one are not the kernel's
 * @has_times: the messages have the kernel's timestamps
 * @has_ended: init has been started
 * @has_messages: the log has messages that are not about initcalls
 * @now: the time of the last message
 * @later: the number of initcalls after init has started, which are those of modules
 * @open: by function, the struct open_initcall of each initcall that has not returned
 */
struct dmesg {
	uint64_t	first_line;
	bool		has_prefix;
	bool		has_times;
	bool		has_ended;
	bool		has_messages;
	uint64_t	now;
	uint64_t	later;
	struct map	open;
};

struct open_initcall {
	struct origin	origin;
	const char	*name;
};

static struct dmesg *state_of(const struct text *text)
{
	return text->state;
}

static bool parse_calling(const char *at, struct symbol_text *func, uint64_t *pid)
{
	return scan_literal(&at, "calling ") && scan_symbol(&at, func) && scan_literal(&at, "@") &&
	       scan_number(&at, pid) && *pid <= INT_MAX && is_at_end(at);
}

/* "returned -19 after 250 usecs" */
static bool parse_result(const char *at, uint64_t *result, uint64_t *duration)
{
	bool is_negative = scan_literal(&at, "returned -");

	if ((!is_negative && !scan_literal(&at, "returned ")) || !scan_number(&at, result) ||
	    !scan_literal(&at, "after"))
		return false;
	*result = is_negative ? -*result : *result;
	return scan_time(&at, strstr(at, "msecs") ? NSEC_PER_MSEC : NSEC_PER_USEC, duration) &&
	       (scan_literal(&at, "usecs") || scan_literal(&at, "msecs"));
}

static bool parse_return(const char *at, struct symbol_text *func, uint64_t *result,
			 uint64_t *duration)
{
	return scan_literal(&at, "initcall ") && scan_symbol(&at, func) &&
	       parse_result(at, result, duration);
}

static bool begins_record(const char *line)
{
	struct symbol_text func;
	uint64_t number, duration;

	return parse_calling(line, &func, &number) || parse_return(line, &func, &number, &duration);
}

static struct origin origin_now(struct text *text, int pid)
{
	return (struct origin){
		.task = names_task(&text->trace->names, text->instance, pid, 0),
		.time = state_of(text)->now,
	};
}

static struct origin origin_of_line(struct text *text)
{
	return origin_now(text, text->lines.message.pid ?: PID_UNKNOWN);
}

static void emit_start(struct text *text, const struct open_initcall *initcall)
{
	struct event event = { .origin = initcall->origin, .kind = "initcall_start" };

	event_add(&event, "func", initcall->name, 0);
	emit_event(text->trace, &event);
}

/*
 * Emit the start and the finish of an initcall. The start is computed from the
 * printed duration, which excludes the time that the kernel took to print the
 * "calling" line.
 */
static void take_return(struct text *text, const char *name, uint64_t result, uint64_t duration)
{
	struct dmesg *dmesg = text->state;
	struct open_initcall *open __free(free) = map_remove(&dmesg->open, (uintptr_t)name, 0);
	struct open_initcall initcall = { origin_of_line(text), name };
	struct event finish = { .kind = "initcall_finish" };

	if (open)
		initcall.origin.task = open->origin.task;
	if (dmesg->has_times)
		initcall.origin.time = excess(dmesg->now, duration);
	else
		dmesg->now += duration;
	emit_start(text, &initcall);

	finish.origin = initcall.origin;
	finish.origin.time += duration;
	event_add(&finish, "func", name, 0);
	event_add(&finish, "ret", NULL, result);
	emit_event(text->trace, &finish);
}

static void take_message(struct text *text, const char *line)
{
	struct event event = { .origin = origin_of_line(text), .kind = "console" };
	const char *probe = skip_prefix(line, "probe of ") ? strstr(line, " returned ") : NULL;
	struct dmesg *dmesg = text->state;
	uint64_t result, duration;

	if (!dmesg->has_times && probe && parse_result(probe, &result, &duration))
		event.origin.time += duration;
	dmesg->has_messages |= !probe && text->lines.message.is_message;
	dmesg->has_ended = skip_prefix(line, "Run ") && strstr(line, " as init process");
	event_add(&event, "msg", line, 0);
	emit_event(text->trace, &event);
}

static const char *name_of(struct text *text, const struct symbol_text *func)
{
	return func_of_symbol(text->trace, func, false)->name;
}

static enum line_kind take(struct text *text, char *line)
{
	const struct message *message = &text->lines.message;
	struct dmesg *dmesg = text->state;
	struct open_initcall *initcall;
	struct symbol_text func;
	uint64_t number, duration;

	if (text->lines.number < dmesg->first_line || !*line ||
	    (dmesg->has_prefix && !message->is_message))
		return LINE_OTHER;
	if (dmesg->has_ended) {
		dmesg->later += parse_return(line, &func, &number, &duration);
		return LINE_OTHER;
	}
	if (dmesg->has_times && message->has_time)
		dmesg->now = message->time;

	if (parse_calling(line, &func, &number)) {
		initcall = map_get_or_make(&dmesg->open, (uintptr_t)name_of(text, &func), 0,
					   sizeof(*initcall));
		initcall->origin = origin_now(text, (int)number);
		initcall->name = name_of(text, &func);
	} else if (parse_return(line, &func, &number, &duration)) {
		take_return(text, name_of(text, &func), number, duration);
	} else if (skip_prefix(line, "initcall ") && strstr(line, "+0x") &&
		   !strstr(line, " with ") && !strstr(line, " blacklisted")) {
		emit_loss(text->trace, "some lines about initcalls are cut short or wrapped");
	} else {
		take_message(text, line);
	}
	return LINE_RECORD;
}

/* A log may have many boots. Find the last that has initcalls. */
static void begin(struct text *text)
{
	struct dmesg *dmesg = must_have(calloc(1, sizeof(*dmesg)));
	uint64_t boot_line = 0, boots = 0;
	struct lines lines;

	text->state = dmesg;
	lines_open(&lines, text->trace->fd, begins_record);
	while (lines_next(&lines)) {
		if (skip_prefix(lines.text, FIRST_MESSAGE))
			boot_line = lines.number;
		if (!begins_record(lines.text))
			continue;
		if (!boots || boot_line != dmesg->first_line) {
			*dmesg = (struct dmesg){ .first_line = boot_line };
			boots++;
		}
		dmesg->has_prefix |= lines.message.is_message;
		dmesg->has_times |= lines.message.has_time;
	}
	lines_close(&lines);

	if (boots > 1)
		emit_note(text->trace, "it has %" PRIu64 " boots; only the last is read", boots);
	if (!dmesg->has_times)
		emit_loss(text->trace,
			  "it lacks the kernel's timestamps, so the initcalls are laid end to end");
}

static int by_time(const void *a, const void *b)
{
	const struct open_initcall *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(second->origin.time, first->origin.time) ?:
	       strcmp(first->name, second->name);
}

static void end(struct text *text)
{
	void **open __free(free) = map_values(&state_of(text)->open);
	struct dmesg *dmesg = text->state;

	qsort(open, dmesg->open.count, sizeof(*open), by_time);
	for (size_t i = 0; open[i]; i++) {
		const struct open_initcall *initcall = open[i];

		/* init is not started until the kernel's own initcalls have returned. */
		if (dmesg->has_ended && initcall->origin.task->pid <= 1)
			emit_loss(text->trace, "the return of some initcalls is missing");
		else
			emit_start(text, initcall);
	}
	if (!dmesg->first_line && dmesg->has_messages)
		emit_loss(text->trace, "the beginning of the boot is missing; raise log_buf_len");
	if (dmesg->later)
		emit_note(text->trace,
			  "it has %" PRIu64 " initcall%s after the start of init, left out",
			  dmesg->later, plural(dmesg->later));
	map_free(&dmesg->open, free);
	free(dmesg);
}

const struct syntax dmesg_syntax = {
	.name = "kernel log",
	.format = FORMAT_DMESG,
	.begins_record = begins_record,
	.begin = begin,
	.take = take,
	.end = end,
};
