// SPDX-License-Identifier: GPL-2.0
/* A row for each call: CSV, and the log of the old KFT */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/export.h"
#include "write/write.h"

/* Print a quoted cell. A leading apostrophe keeps a spreadsheet from running it as a formula. */
static void put_cell(const char *text, char end)
{
	char *safe __free(free) = escape_text(text, true);

	fputs(*safe && strchr("=+-@'", safe[strspn(safe, " ")] ?: ' ') ? "\"'" : "\"", stdout);
	for (const char *at = safe; *at; at++)
		printf(*at == '"' ? "\"%c" : "%c", *at);
	printf("\"%c", end);
}

/*
 * The task is the first column. A spreadsheet that splits at semicolons honours
 * quotes only there, and the other names cannot contain a semicolon.
 */
static void begin_csv(struct export *export)
{
	if (!export_begin(export))
		return;
	fputs("task,instance,function,caller,pid,cpu,run,level,", stdout);
	fputs("start_ns,duration_ns,self_ns,sleeping_ns,interrupted_ns,", stdout);
	fputs("interrupt,unfinished,unknown_ns,partial,runnable_ns", stdout);
	puts(export->has_values ? ",result,error,args" : "");
}

/* The result is a bare number, so that a spreadsheet can compute with it. */
static void put_csv_values(struct export *export, const struct node *node)
{
	char *args __free(free) = call_args_text(export->trace, node);
	const struct call_values *values = &node->values;

	if (values->error)
		printf(",-%u,%s%s,", values->error, show_error(values->error).text,
		       values->type ? "" : "?");
	else if ((node->flags & CALL_RESULT) && values->type != TYPE_VOID)
		printf(",%s,,", show_word(values->result, values->type).text);
	else
		fputs(",,,", stdout);
	put_cell(args, '\n');
}

static bool put_csv_row(void *data, struct visit *visit)
{
	char *instance __free(free) = escape_also(visit->task->instance, ";");
	const struct node *node = &visit->node;
	struct export *export = data;

	begin_csv(export);
	put_cell(task_name_at(visit->task, visit->tree_end), ',');
	put_cell(instance, ',');
	put_cell(node->func->name, ',');
	put_cell(node->caller ? node->caller->name : "", ',');
	printf("%d,%u,%u,%u,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%d,%d,",
	       visit->task->pid, node->cpu, node->run, visit->level, node->start, node->duration,
	       node->self, node->sleeping, node->interrupted, !!node->context,
	       node->flags & CALL_UNFINISHED);
	printf("%" PRIu64 ",%d,%" PRIu64, node->unknown, export->is_partial, node->runnable);
	if (export->has_values)
		put_csv_values(export, node);
	else
		putchar('\n');
	return true;
}

static bool skip_tree(void *data, struct visit *visit)
{
	(void)data;
	(void)visit;
	return false;
}

void export_csv(struct export *export)
{
	const struct visitor visitor = {
		.enter = put_csv_row, .data = export, .selection = &export->selection
	};

	/* Each row says whether the trace is partial, which may show only at its end. */
	forest_walk(export->trace, &(struct visitor){ .enter = skip_tree, .is_quiet = true });
	export->is_partial = trace_is_partial(export->trace);
	export->has_values = trace_facts(export->trace)->with_values;

	forest_walk(export->trace, &visitor);
	selection_check(&export->selection, export->trace);
	begin_csv(export);
}

/* The original kd takes every line after the dashes for a row, so all remarks come before them. */
static void begin_kft(void *data, struct forest *forest)
{
	struct export *export = data;
	const struct trace_facts *facts = trace_facts(export->trace);

	(void)forest;
	selection_check_trace(&export->selection, export->trace);
	export_begin(export);
	printf("\nKernel Instrumentation Run ID 0\n\nLogging started at %" PRIu64 " usec\n",
	       facts->first / NSEC_PER_USEC);
	printf("Logging stopped at %" PRIu64 " usec\n\n", facts->last / NSEC_PER_USEC);
	if (trace_is_partial(export->trace))
		puts("This log is partial\n");
	puts(" Entry    Delta     PID        Function                        Caller\n"
	     "-------- -------- -------- ----------------                 ------------");
}

/* Round the start and the end, not the duration, so that calls still nest. */
static bool put_kft_row(void *data, struct visit *visit)
{
	const struct node *node = &visit->node;
	const struct func *caller = node->caller ?: visit->parent ? visit->parent->node.func : NULL;
	uint64_t start = node->start / NSEC_PER_USEC, end = visit->end / NSEC_PER_USEC;
	const struct task *task = visit->task;
	struct export *export = data;
	char pid[32];

	if (task->pid > 0)
		snprintf(pid, sizeof(pid), "%d", task->pid);
	else
		snprintf(pid, sizeof(pid), "%d.%d", task->pid, task->cpu);

	export_begin(export);
	printf("%8" PRIu64 " %8" PRId64 " %7s   ",
	       excess(start, trace_facts(export->trace)->first / NSEC_PER_USEC),
	       node->flags & CALL_UNFINISHED ? -1 : (int64_t)(end - start), pid);
	put_text(node->func->name);
	printf("%*s ", (int)excess(31, strlen(node->func->name)), "");
	put_text(caller ? caller->name : "unknown");
	putchar('\n');
	return true;
}

void export_kft(struct export *export)
{
	const struct visitor visitor = {
		.enter = put_kft_row,
		.begin = begin_kft,
		.data = export,
		.selection = &export->selection,
		.in_order = true,
	};

	forest_walk(export->trace, &visitor);
	selection_check(&export->selection, export->trace);
}
