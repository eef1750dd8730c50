// SPDX-License-Identifier: GPL-2.0
/* The call graph, for callgrind's readers and for Graphviz */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/export/export.h"
#include "write/picture/picture.h"
#include "write/write.h"

/**
 * struct graph - the call graph of the calls that returned
 * @functions: a tally for each function, as in kfi report
 * @edges: a tally for each callee and caller. The totals of the edges into a function add up to the
 *	function's total, so a recursive call adds nothing.
 */
struct graph {
	struct profile	functions;
	struct profile	edges;
};

/* The caller of the outermost calls that returned */
static const struct func root = { .name = "(root)", .id = UINT32_MAX };

static bool enter(void *data, struct visit *visit)
{
	const struct visit *parent = visit->selected_parent;
	const struct node *node = &visit->node;
	struct graph *graph = data;
	struct tally *callee, *edge;
	uint64_t before;

	if (node->flags & CALL_UNFINISHED)
		return true;
	callee = profile_tally(&graph->functions, node->func, NULL);
	edge = profile_tally(&graph->edges, node->func,
			     parent && parent->state ? parent->node.func : &root);

	before = callee->total;
	tally_enter(callee, node);
	edge->total += callee->total - before;
	edge->durations.count++;
	visit->state = callee;
	return true;
}

static void leave(void *data, struct visit *visit)
{
	if (visit->state)
		profile_leave(data, visit);
}

static int by_total(const void *a, const void *b)
{
	const struct tally *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(first->total, second->total) ?:
	       descending(second->func->id, first->func->id) ?:
	       descending(second->other->id, first->other->id);
}

/* Returns the tallies with the largest total first. The caller frees the array. */
static void **sorted(const struct profile *profile)
{
	void **tallies = map_values(&profile->tallies);

	qsort(tallies, profile->tallies.count, sizeof(*tallies), by_total);
	return tallies;
}

static void write_graph(struct export *export,
			void (*write)(const struct export *export, void **functions, void **edges))
{
	void **functions __free(free) = NULL, **edges __free(free) = NULL;
	struct graph graph = {};
	const struct visitor visitor = {
		.enter = enter, .leave = leave, .data = &graph, .selection = &export->selection
	};

	forest_walk(export->trace, &visitor);
	selection_check(&export->selection, export->trace);
	functions = sorted(&graph.functions);
	edges = sorted(&graph.edges);
	export_begin(export);
	write(export, functions, edges);
	profile_free(&graph.functions);
	profile_free(&graph.edges);
}

/* Always print an id in parentheses before the name, so that no name is mistaken for an id. */
static void put_callgrind_name(const char *key, const struct func *func)
{
	printf("%s=(%u) ", key, func->id + 2);
	put_text(func->name);
	if (func->has_twin)
		printf("<%" PRIx64 ">", func->address);
	putchar('\n');
}

static void write_callgrind(const struct export *export, void **functions, void **edges)
{
	char *summary __free(free) = trace_summary(export->trace);
	uint64_t all = 0;

	for (size_t i = 0; functions[i]; i++)
		all += ((struct tally *)functions[i])->self;
	printf("# callgrind format\nversion: 1\ncreator: kfi " KFI_VERSION "\ncmd: %s\n", summary);
	printf("positions: line\nevents: ns\nsummary: %" PRIu64 "\n\nfl=(1) kernel\n", all);

	for (const struct tally *tally; (tally = *functions++);) {
		put_callgrind_name("fn", tally->func);
		printf("0 %" PRIu64 "\n", tally->self);
	}
	for (const struct tally *edge; (edge = *edges++);) {
		put_callgrind_name("fn", edge->other);
		put_callgrind_name("cfn", edge->func);
		printf("calls=%" PRIu64 " 0\n0 %" PRIu64 "\n", edge->durations.count, edge->total);
	}
}

void export_callgrind(struct export *export)
{
	write_graph(export, write_callgrind);
}

/* In quotes a backslash starts an escape, and an ampersand an entity. */
static void put_dot_text(const char *text)
{
	char *safe __free(free) = escape_text(text, true);

	for (const char *at = safe; *at; at++)
		printf(*at == '&' ? "%camp;" : strchr("\\\"", *at) ? "\\%c" : "%c", *at);
}

static void put_dot_node(const struct tally *tally, uint64_t most_self)
{
	printf("\tf%u [fillcolor=\"#%06x\", label=\"", tally->func->id,
	       colour_of_change(most_self - tally->self, most_self));
	put_dot_text(tally->func->name);
	printf("\\n%s in %" PRIu64 " call%s\\nself %s\"];\n", show_duration(tally->total).text,
	       tally->durations.count, plural(tally->durations.count),
	       show_duration(tally->self).text);
}

static void write_dot(const struct export *export, void **functions, void **edges)
{
	char *summary __free(free) = trace_summary(export->trace);
	const struct tally *heaviest = functions[0];
	uint64_t most_self = 0;
	struct map shown = {};
	size_t count = 0;

	for (const struct tally *tally; (tally = functions[count]); count++) {
		most_self = max_u64(most_self, tally->self);
		if (!export->limit || count < export->limit)
			map_put(&shown, tally->func->id, 0, (void *)tally);
	}
	printf("digraph calls {\n\tlabel=\"%s\\n%zu of %zu functions\";\n", summary, shown.count,
	       count);
	puts("\tfontname=sans;\n\tnode [shape=box, style=\"filled,rounded\", fontname=sans];\n"
	     "\tedge [fontname=sans, fontsize=11];");

	for (size_t i = 0; functions[i] && i < shown.count; i++)
		put_dot_node(functions[i], most_self);
	for (const struct tally *edge; (edge = *edges++);) {
		if (map_get(&shown, edge->func->id, 0) && map_get(&shown, edge->other->id, 0))
			printf("\tf%u -> f%u [penwidth=%.2f, label=\" %" PRIu64 "x\\n %s\"];\n",
			       edge->other->id, edge->func->id,
			       0.5 + 5 * (double)edge->total / (double)(heaviest->total ?: 1),
			       edge->durations.count, show_duration(edge->total).text);
	}
	puts("}");
	map_free(&shown, NULL);
}

void export_dot(struct export *export)
{
	write_graph(export, write_dot);
}
