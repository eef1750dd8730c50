/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the pruned functions on a path of recorded calls, from samples of the stack */
#ifndef KFI_SAMPLED_H
#define KFI_SAMPLED_H

#include "analysis/paths.h"

/* The kernel logs this many frames of a stack, the innermost ones. */
#define SAMPLE_FRAMES	24

/* Which samples show the time that is to be explained */
enum sample_kind {
	SAMPLES_RUNNING,
	SAMPLES_SLEEPING,
	SAMPLES_STOLEN,		/* those in a softirq that has no record */
};

/**
 * struct sampled_frame - a function that the samples show, and the records do not
 * @func: the function
 * @after: the index of the last step of the path that is around it
 * @count: the number of samples that show it
 * @weight: the time that they stand for
 */
struct sampled_frame {
	const struct func	*func;
	size_t			after;
	uint64_t		count;
	uint64_t		weight;
};

/**
 * struct sampled - what the samples add to a path
 * @frames: the functions, the outermost first; the caller frees them
 * @count: the number of @frames
 * @weight: the time that all samples of the kind stand for
 */
struct sampled {
	struct sampled_frame	*frames;
	size_t			count;
	uint64_t		weight;
};

/**
 * struct sampled_stack - a sample's frames that are not on the path, each after a step of it
 * @weight: the time that the sample stands for
 * @count: the number of @frames
 * @frames: the outermost first; only their @func and @after are set
 */
struct sampled_stack {
	uint64_t		weight;
	size_t			count;
	struct sampled_frame	frames[SAMPLE_FRAMES + 1];
};

/* sampled_stack.c */
bool sampled_stack_of(struct sampled_stack *stack, struct names *names, const struct sample *sample,
		      const struct branch * const *steps, size_t count, enum sample_kind kind);

/* sampled.c */
struct sampled sampled_find(const struct paths *paths, const struct branch * const *steps,
			    size_t count, enum sample_kind kind);

#endif
