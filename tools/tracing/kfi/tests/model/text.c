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

static void put_graph_columns(FILE *file, const struct model_call *call, bool is_exit)
{
	put_seconds(file, is_exit ? end_of(call) : call->start);
	fprintf(file, " |   %u) %.7s-%d |  ..%c1. |  ", call->cpu, model_comm(call->task),
		model_pid(call->task), ".shz"[call->context]);
}

static void put_graph_line(FILE *file, const struct model_call *call, bool is_exit, bool is_named)
{
	put_graph_columns(file, call, is_exit);
	if (is_exit)
		fprintf(file, "%.3f us  |  %*s}", us(call->duration), 2 * call->level, "");
	else
		fprintf(file, "          |  %*sf%u() {", 2 * call->level, "", call->func);
	if (is_named)
		fprintf(file, " /* f%u */", call->func);
	fputc('\n', file);
}

void write_graph(const struct model *model, FILE *file)
{
	struct model_call **entries __free(free) = model_in_order_of_entry(model);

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

/* Each form of value that the kernel's print_function_args() has */
static const char * const arguments[] = {
	"",
	"file=0xffff888004a1c000, count=0x1000, fd=-100",
	"mode=1 [HRTIMER_MODE_REL], func=0xffffffff81000000, depth=2",
	"pte=(STRUCT)[0x8000000000000025], x=?0x1",
	"a=0x1, b=0x2, c=0x3, d=0x4, e=0x5, f=0x6, ...",
	"a=0x1, b=0x2, c=0x3, d=0x4, range=(STRUCT)[0x5:0x6:...]",
};

static void put_line_with_values(FILE *file, const struct model_call *call, bool has_entry,
				 bool has_exit)
{
	const char *module = call->func % 2 ? " [mod]" : "";

	put_graph_columns(file, call, !has_entry);
	if (has_exit)
		fprintf(file, "%.3f us  ", us(call->duration));
	fprintf(file, "|  %*s", 2 * call->level, "");
	if (has_entry)
		fprintf(file, "f%u%s(%s)%s /* <-f%u+0x1c/0x90%s", call->func, module,
			arguments[call->func % ARRAY_SIZE(arguments)], has_exit ? ";" : " {",
			call->caller, module);
	else
		fprintf(file, "} /* f%u%s", call->func, module);
	if (has_exit)
		fputs(call->func % 3 ? " ret=0xffff888004a1c000" : " ret=-22", file);
	fputs(" */\n", file);
}

/* As Linux 7.3 prints calls with funcgraph-args, funcgraph-retaddr and funcgraph-retval */
void write_graph_with_values(const struct model *model, FILE *file)
{
	struct model_call **entries __free(free) = model_in_order_of_entry(model);

	for (size_t entry = 0, i = 0; i < model->count; i++) {
		const struct model_call *call = model->by_return[i];
		bool is_leaf = false;

		for (; entry < model->count && entries[entry]->start < end_of(call); entry++) {
			is_leaf = entries[entry] == call &&
				  (entry + 1 == model->count ||
				   entries[entry + 1]->start >= end_of(call));
			if (!is_leaf)
				put_line_with_values(file, entries[entry], true, false);
		}
		put_line_with_values(file, call, is_leaf, true);
	}
}

void write_kft(const struct model *model, FILE *file)
{
	struct model_call **calls __free(free) = model_in_order_of_entry(model);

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
