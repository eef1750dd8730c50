// SPDX-License-Identifier: GPL-2.0
/* Resolving a trace.dat: printing its records like tracefs's text, which kfi can read back */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/resolve/resolver.h"
#include "read/lines/lines.h"
#include "write/write.h"

#define INDENT_STEP	2
#define INDENT_MAX	256

/*
 * These fields are printed first, in the kernel's order. A name can hold anything,
 * so the reader finds its end by the field that follows it.
 */
static const char * const leading_fields[] = {
	"name", "comm", "pid", "value", "prev_comm", "prev_pid", "prev_prio", "prev_state",
	"next_comm", "next_pid", "next_prio", NULL
};

static const char * const hex_fields[] = {
	"ptr", "addr", "object", "timer", "skb", "sock", "gfp", "text", "init_text", "flags",
	"arg0", "arg1", "arg2", "arg3", "arg4", "arg5", NULL
};

static const char * const text_records[] = {
	"kptrace_print", "kptrace_mark", "kptrace_pause", "kptrace_restart", "kfi_missing", NULL
};

static bool is_among(const char * const *names, const char *name)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

/* The reader names a function that has no symbol 0xADDRESS or MODULE:0xOFFSET. */
static bool is_unnamed(const char *name, uint64_t address)
{
	return address && (skip_prefix(name, "0x") || strstr(name, ":0x"));
}

static struct site *note(struct resolver *resolver, const char *name, uint64_t address,
			 bool is_entry)
{
	if (!is_unnamed(name, address))
		return NULL;
	resolver_note_owner(resolver, name, address);
	return resolver_note(resolver, address, is_entry);
}

static void collect_call(void *data, const struct call *call)
{
	note(data, call->func->name, call->func->address, true);
	if (call->caller)
		note(data, call->caller->name, call->caller->address, false);
}

/* Returns the address of the frame at *@at, or 0 if it has a name, and moves to the next. */
static uint64_t next_frame(const char **at, char separator)
{
	const char *frame = *at;
	uint64_t address;

	*at = strchrnul(frame, separator);
	*at += !!**at;
	return skip_prefix(frame, "0x") && scan_hex(&frame, &address) ? address : 0;
}

static void note_frame(struct resolver *resolver, uint64_t address)
{
	if (address)
		resolver_note(resolver, address, false);
}

static void collect_event(void *data, const struct event *event)
{
	struct resolver *resolver = data;

	if (is_among(text_records, event->kind))
		return;
	if (!strcmp(event->kind, "kernel_stack")) {
		for (const char *at = event_text(event, "stack"); *at;)
			note_frame(resolver, next_frame(&at, '\n'));
	}
	for (const char *at = event_text(event, "where"); *at;)
		note_frame(resolver, next_frame(&at, '<'));
	for (const struct field *field = event->fields; field < event->fields + event->count;
	     field++) {
		bool is_entry = !strcmp(field->name, "func");
		struct site *site = NULL;

		if (field->text)
			site = note(resolver, field->text, field->number, is_entry);
		if (site && is_entry && !strcmp(event->kind, "kptrace_call"))
			site->claimed = names_text(&resolver->symtab.names,
						   event_text(event, "name"));
	}
}

void collect_from_dat(struct resolver *resolver, struct trace *trace)
{
	const struct sink sink = { .call = collect_call, .event = collect_event, .data = resolver };

	trace_read(trace, &sink);
}

/* Collect only the modules. For a log in text, the sites are then found line by line. */
void collect_owners(struct resolver *resolver, struct trace *trace)
{
	collect_from_dat(resolver, trace);
	map_free(&resolver->sites, free);
}

static const char *name_of(const struct resolver *resolver, const char *name, uint64_t address,
			   bool is_entry)
{
	if (!is_unnamed(name, address))
		return name;
	return resolver_text(resolver, address, is_entry) ?: name;
}

/* A task's name has 16 columns, so a control character is a "?", as in the kernel's records. */
static void print_prefix(const struct origin *origin, uint64_t time)
{
	const struct task *task = origin->task;
	char comm[16];

	snprintf(comm, sizeof(comm), "%s", task->name);
	for (char *at = comm; *at; at++) {
		if ((unsigned char)*at < ' ')
			*at = '?';
	}
	if (*task->instance) {
		put_text(task->instance);
		fputs(": ", stdout);
	}
	printf("%16s-%-7d [%03u] ..%c.. %5" PRIu64 ".%09" PRIu64 ": ", comm, task->pid, origin->cpu,
	       ".shz"[origin->context], time / NSEC_PER_SEC, time % NSEC_PER_SEC);
}

static void print_us(uint64_t ns)
{
	printf("%8" PRIu64 ".%03" PRIu64 " ", ns / NSEC_PER_USEC, ns % NSEC_PER_USEC);
}

static void print_parts(const struct call *call)
{
	const struct call_parts *parts = &call->parts;

	print_prefix(&call->origin, call->start + call->duration);
	printf("kfi_parts: sleeping=%" PRIu64 " runnable=%" PRIu64 " preempted=%" PRIu64
	       " interrupted=%" PRIu64 " duration=%" PRIu64 "\n", parts->sleeping, parts->runnable,
	       parts->preempted, parts->interrupted, call->duration);
}

static void print_dropped(const struct call *call)
{
	print_prefix(&call->origin, call->start + call->duration);
	printf("kfi_dropped: calls=%" PRIu32 " duration=%" PRIu64 "\n", call->dropped,
	       call->duration);
}

/* Print the exact end as the timestamp, since the reader computes the start from it. */
static void print_call(void *data, const struct call *call)
{
	const struct func *func = call->func, *caller = call->caller;

	if (call->dropped)
		print_dropped(call);
	if (call->flags & CALL_SPLIT)
		print_parts(call);
	print_prefix(&call->origin, call->start + call->duration);
	print_us(call->duration);
	print_us(call->self);
	printf("%5u |  %*s", call->depth, (int)min_u64(call->depth * (uint64_t)INDENT_STEP,
						       INDENT_MAX), "");
	put_text(name_of(data, func->name, func->address, true));
	if (func->has_twin && !is_unnamed(func->name, func->address))
		printf("<%" PRIx64 ">", func->address);
	if (caller) {
		fputs(" <-", stdout);
		put_text(name_of(data, caller->name, caller->address, false));
	}
	printf("%s%s\n", call->flags & CALL_TAIL ? " (tail call)" : "",
	       call->flags & CALL_UNFINISHED ? " (unfinished)" : "");
}

static void print_stack(const struct resolver *resolver, const struct event *event)
{
	bool is_user = !strcmp(event->kind, "user_stack");

	puts(is_user ? "<user stack trace>" : "<stack trace>");
	for (const char *at = event_text(event, "stack"); *at;) {
		char *frame __free(free) = must_have(strndup(at, strcspn(at, "\n")));
		uint64_t address = next_frame(&at, '\n');

		fputs(" => ", stdout);
		put_text(name_of(resolver, frame, is_user ? 0 : address, false));
		putchar('\n');
	}
}

static void print_where(const struct resolver *resolver, const char *at)
{
	if (!*at)
		putchar('-');
	while (*at) {
		char *frame __free(free) = must_have(strndup(at, strcspn(at, "<")));
		uint64_t address = next_frame(&at, '<');
		const char *name = name_of(resolver, frame, address, false);

		/* The list has no room for an offset, or for the address of a twin. */
		char *bare __free(free) = must_have(strndup(name, strcspn(name, "+< ")));

		put_text(bare);
		fputs(*at ? "<" : "", stdout);
	}
}

/* Print the bits of sched_switch's prev_state as the letter that the kernel would print. */
static void print_state(uint64_t state)
{
	if (state & 0xff)
		putchar("SDTtXZPI"[__builtin_ctzll(state)]);
	else
		fputs(state ? "R+" : "R", stdout);
}

static void print_field(const struct resolver *resolver, const struct event *event,
			const struct field *field)
{
	const char *name = field->name;
	bool is_kptrace = skip_prefix(event->kind, "kptrace_");
	bool is_empty = field->text && !*field->text;

	if (is_kptrace && (!strcmp(name, "key") || (is_empty && !strstr(name, "comm"))))
		return;
	/* The reader has added this one. */
	if ((is_wait_record(event) || is_sample(event)) && !strcmp(name, "start"))
		return;
	putchar(' ');
	if (!is_kptrace || strcmp(name, "name") != 0) {
		put_text(is_kptrace && !strcmp(name, "value") ? event_text(event, "key") : name);
		putchar('=');
	}

	if (field->text && !strcmp(name, "where"))
		print_where(resolver, field->text);
	else if (field->text)
		put_text(name_of(resolver, field->text, field->number, !strcmp(name, "func")));
	else if (!strcmp(name, "prev_state"))
		print_state(field->number);
	else if (is_among(hex_fields, name))
		printf("0x%" PRIx64, field->number);
	else
		printf("%" PRId64, (int64_t)field->number);
}

static void print_text_record(const char *kind, const char *text)
{
	char *line __free(free) = NULL;
	size_t length = strlen(text);

	length -= length && text[length - 1] == '\n';
	line = must_have(strndup(text, length));
	printf("%s: ", kind);
	put_text(length ? line : "-");
	putchar('\n');
}

/* Only kptrace's records have their fields in another order than the kernel prints them. */
static void print_fields(const struct resolver *resolver, const struct event *event)
{
	static const char * const only_name[] = { "name", NULL };
	const char * const *leading =
		skip_prefix(event->kind, "kptrace_") ? leading_fields : only_name;

	put_text(event->kind);
	putchar(':');
	for (const char * const *name = leading; *name; name++) {
		const struct field *field = event_field(event, *name);

		if (field)
			print_field(resolver, event, field);
	}
	for (size_t i = 0; i < event->count; i++) {
		if (!is_among(leading, event->fields[i].name))
			print_field(resolver, event, &event->fields[i]);
	}
	putchar('\n');
}

static void print_event(void *data, const struct event *event)
{
	print_prefix(&event->origin, event->origin.time);
	if (event_field(event, "stack"))
		print_stack(data, event);
	else if (is_among(text_records, event->kind))
		print_text_record(event->kind, event_text(event, "text"));
	else if (!strcmp(event->kind, "print"))
		print_text_record("tracing_mark_write", event_text(event, "buf"));
	else
		print_fields(data, event);
}

static void print_gap(void *data, const struct gap *gap)
{
	(void)data;
	printf("CPU:%d [LOST ", gap->cpu < 0 ? 0 : gap->cpu);
	if (gap->count)
		printf("%" PRIu64 " ", gap->count);
	puts("EVENTS]");
}

static void print_labels(const struct labels *labels)
{
	for (const struct label *label = labels->first; label; label = label->next) {
		char *encoded __free(free) = must_have(label_encode(label));

		printf(LABEL_LINE "%s\n", encoded);
	}
}

void print_dat(struct resolver *resolver, struct trace *trace)
{
	const struct sink sink = { print_call, print_event, print_gap, resolver };

	fputs("#           TASK-PID     CPU#  FLAGS       TIMESTAMP  ", stdout);
	puts("DURATION(us)     SELF(us) DEPTH    FUNCTION <-CALLER");
	print_labels(&trace_names(trace)->labels);
	trace_read(trace, &sink);

	/* Add a mark of lost records, so that a reader of the output knows that it is partial. */
	if (trace_facts(trace)->damage)
		print_gap(NULL, &(struct gap){});
}
