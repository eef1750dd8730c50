// SPDX-License-Identifier: GPL-2.0
/* Writing a model in each format of text */
#include <inttypes.h>

#include "tests/model/model.h"

/* A double holds these exactly enough for three decimals. */
static double us(uint64_t ns)
{
	return (double)ns / 1000;
}

static uint64_t end_of(const struct model_call *call)
{
	return call->start + call->duration;
}

static void put_seconds(FILE *file, uint64_t ns)
{
	fprintf(file, "%5" PRIu64 ".%06u", ns / NSEC_PER_SEC,
		(unsigned int)(ns % NSEC_PER_SEC / NSEC_PER_USEC));
}

static void put_prefix(FILE *file, const struct model_call *call)
{
	fprintf(file, "%16s-%-7d [%03u] ..%c1. ", model_comm(call->task), model_pid(call->task),
		call->cpu, ".shz"[call->context]);
	put_seconds(file, end_of(call));
	fputs(": ", file);
}

static void put_column_line(FILE *file, const struct model_call *call)
{
	put_prefix(file, call);
	fprintf(file, "%12.3f %12.3f %5u |  %*sf%u <-f%u%s\n",
		us(call->duration), us(call->self), call->depth, 2 * call->depth, "", call->func,
		call->caller, call->unfinished ? " (unfinished)" : "");
}

static void put_raw_line(FILE *file, const struct model_call *call)
{
	fprintf(file, "%d %u %" PRIu64 " %x %x %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %x\n",
		model_pid(call->task), call->cpu, end_of(call), MODEL_ADDRESS(call->func),
		MODEL_ADDRESS(call->caller), call->start, call->duration, call->self, call->depth,
		call->unfinished);
}

static void put_event_line(FILE *file, const struct model_call *call)
{
	put_prefix(file, call);
	fprintf(file, "call: func=f%u call_site=f%u+0x1c/0x90 calltime=%" PRIu64, call->func,
		call->caller, call->start);
	fprintf(file, " duration=%" PRIu64 " self=%" PRIu64 " depth=%u flags=%#x\n", call->duration,
		call->self, call->depth, call->unfinished);
}

static void put_lines(const struct model *model, FILE *file,
		      void (*put_line)(FILE *file, const struct model_call *call))
{
	fputs("# tracer: kfi\n#\n", file);
	for (size_t i = 0; i < model->count; i++) {
		if (!model->by_return[i]->lost)
			put_line(file, model->by_return[i]);
	}
}

void write_columns(const struct model *model, FILE *file)
{
	put_lines(model, file, put_column_line);
}

void write_raw(const struct model *model, FILE *file)
{
	put_lines(model, file, put_raw_line);
}

void write_events(const struct model *model, FILE *file)
{
	put_lines(model, file, put_event_line);
}

static void put_graph_line(FILE *file, const struct model_call *call, bool is_exit, bool is_named)
{
	put_seconds(file, is_exit ? end_of(call) : call->start);
	fprintf(file, " |   %u) %.7s-%d |  ..%c1. |  ", call->cpu, model_comm(call->task),
		model_pid(call->task), ".shz"[call->context]);
	if (is_exit)
		fprintf(file, "%.3f us  |  %*s}", us(call->duration), 2 * call->level, "");
	else
		fprintf(file, "          |  %*sf%u() {", 2 * call->level, "", call->func);
	if (is_named)
		fprintf(file, " /* f%u */", call->func);
	fputc('\n', file);
}

static int by_entry(const void *a, const void *b)
{
	return descending((*(struct model_call * const *)b)->start,
			  (*(struct model_call * const *)a)->start);
}

static struct model_call **in_order_of_entry(const struct model *model)
{
	struct model_call **calls = must_have(calloc(model->count, sizeof(void *)));

	for (size_t i = 0; i < model->count; i++)
		calls[i] = model->by_entry[i];
	qsort(calls, model->count, sizeof(void *), by_entry);
	return calls;
}

void write_graph(const struct model *model, FILE *file)
{
	struct model_call **entries __free(free) = in_order_of_entry(model);

	for (size_t entry = 0, i = 0; i < model->count; i++) {
		while (entry < model->count && entries[entry]->start < end_of(model->by_return[i]))
			put_graph_line(file, entries[entry++], false, false);
		put_graph_line(file, model->by_return[i], true, false);
	}
}

/* Only the exit records, as with tracing_thresh */
void write_graph_exits(const struct model *model, FILE *file)
{
	for (size_t i = 0; i < model->count; i++)
		put_graph_line(file, model->by_return[i], true, true);
}

void write_kft(const struct model *model, FILE *file)
{
	struct model_call **calls __free(free) = in_order_of_entry(model);

	fputs("Kernel Instrumentation Run ID 0\n\nLogging started at 0 usec by system call\n",
	      file);
	fprintf(file, "Logging stopped at %" PRIu64 " usec by system call\n\n", model->stop / 1000);
	fputs(" Entry    Delta     PID        Function          Caller\n"
	      "-------- -------- -------- ---------------- ------------\n", file);
	for (size_t i = 0; i < model->count; i++) {
		const struct model_call *call = calls[i];

		fprintf(file, "%8" PRIu64 " %8" PRId64 " %5d.%u%c f%u f%u+0x1c\n",
			call->start / 1000, call->unfinished ? -1 : (int64_t)call->duration / 1000,
			model_pid(call->task), call->cpu, call->context ? 'i' : ' ', call->func,
			call->caller);
	}
}
