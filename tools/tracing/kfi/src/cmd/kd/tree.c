// SPDX-License-Identifier: GPL-2.0
/* kd's tree. A call that never returned shows times of 0, as in the logs of KFI. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cmd/kd/kd.h"
#include "write/write.h"

/* Interleaved trees are indented with these characters in rotation. */
#define INDENT_MARKS	"|!@[#;("

/* At most this many trees interrupt one another. The others wait until one has ended. */
#define NESTED_MAX	16

/* In the order of KD_TREE_COLUMNS; each is as wide as its title. */
static const char * const titles[] = { " Entry    ", " Duration ", " Local    ", "  Pid  " };

/**
 * struct tree - the state of the listing
 * @kd: the command line
 * @trace: the input
 * @forest: the walk, which interleaving takes further trees from
 * @trees: the number of trees that have begun
 * @nested: the number of trees that have interrupted another and not ended
 */
struct tree {
	const struct kd		*kd;
	const struct trace	*trace;
	struct forest		*forest;
	unsigned int		trees;
	unsigned int		nested;
};

static const char *title_of(char letter)
{
	return titles[strchr(KD_TREE_COLUMNS, letter) - KD_TREE_COLUMNS];
}

static void begin(void *data, struct forest *forest)
{
	struct tree *tree = data;

	require_calls(tree->trace);
	tree->forest = forest;
	redirect_output(tree->kd->io.output);
	if (trace_is_partial(tree->trace))
		trace_print_summary(tree->trace);
	for (const char *letter = tree->kd->columns; *letter; letter++)
		printf("%s ", title_of(*letter));
	puts(" Trace ");
	for (const char *letter = tree->kd->columns; *letter; letter++)
		printf("%.*s ", (int)strlen(title_of(*letter)), "----------");
	puts("---------------------------------");
}

static int64_t number_of(const struct tree *tree, const struct visit *visit, char letter)
{
	const struct node *node = &visit->node;

	if (letter == 'p')
		return visit->task->pid;
	if (letter == 'e')
		return (int64_t)(excess(node->start, trace_facts(tree->trace)->first) /
				 NSEC_PER_USEC);
	if (node->flags & CALL_UNFINISHED)
		return 0;
	return (int64_t)((letter == 't' ? node->duration : node->self) / NSEC_PER_USEC);
}

static const char *next_mark(const struct tree *tree)
{
	return &INDENT_MARKS[tree->kd->interleave ? tree->trees % strlen(INDENT_MARKS) : 0];
}

static void let_others_cut_in(struct tree *tree, uint64_t time)
{
	while (tree->nested < NESTED_MAX && forest_has_tree_before(tree->forest, time)) {
		char mark = *next_mark(tree);

		printf("----------- %c%c%c%c start --------------\n", mark, mark, mark, mark);
		tree->nested++;
		forest_visit_next_tree(tree->forest);
		tree->nested--;
		printf("----------- %c%c%c%c end ----------------\n", mark, mark, mark, mark);
	}
}

static bool enter(void *data, struct visit *visit)
{
	char *name __free(free) = escape_text(visit->node.func->name, true);
	struct tree *tree = data;
	const struct kd *kd = tree->kd;

	if (!visit->parent) {
		visit->state = (void *)next_mark(tree);
		tree->trees++;
	} else {
		visit->state = visit->parent->state;
		if (kd->interleave)
			let_others_cut_in(tree, visit->node.start);
	}

	for (const char *letter = kd->columns; *letter; letter++)
		printf("%*" PRId64 " ", (int)strlen(title_of(*letter)),
		       number_of(tree, visit, *letter));
	for (unsigned int level = 0; level < visit->level; level++)
		printf("%c  ", *(const char *)visit->state);
	printf("%.*s\n", (int)min_u64(kd->name_width ?: UINT64_MAX, strlen(name)), name);
	return visit->level + 1 != kd->depth;
}

void kd_tree(const struct kd *kd, struct trace *trace)
{
	struct tree tree = { .kd = kd, .trace = trace };
	const struct visitor visitor = {
		.enter = enter, .begin = begin, .data = &tree, .in_order = true
	};

	forest_walk(trace, &visitor);
}
