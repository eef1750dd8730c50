// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the pruned functions on a path, by a vote of the samples.
 *
 * Between two steps of the path, and beneath the last, the frames are followed inwards for
 * as long as most samples agree on them.
 */
#include "analysis/sampled.h"

/* One sample of a running task may be anywhere. A sleep has its own. */
#define RUNNING_MIN	2

/* Samples in a row show one long call if chance would put them so at most once in this many. */
#define ODDS_MIN	3

/**
 * struct vote - the samples of the self time of the last step
 * @stacks: their frames, in the order of time
 * @count: the number of @stacks
 * @kind: their kind
 * @voters: the stacks that have agreed so far
 * @voter_count: the number of @voters
 */
struct vote {
	struct sampled_stack	*stacks;
	size_t			count;
	enum sample_kind	kind;
	struct sampled_stack	**voters;
	size_t			voter_count;
};

/* Returns the function that is @depth frames beneath the step @after, or NULL. */
static const struct func *frame_of(const struct sampled_stack *stack, size_t after, size_t depth)
{
	for (size_t i = 0; i < stack->count; i++) {
		if (stack->frames[i].after == after && !depth--)
			return stack->frames[i].func;
	}
	return NULL;
}

/* Returns the only function that can have over half of the weight (Boyer and Moore), or NULL. */
static const struct func *favourite(const struct vote *vote, size_t after, size_t depth)
{
	const struct func *leader = NULL;
	uint64_t lead = 0;

	for (size_t i = 0; i < vote->voter_count; i++) {
		const struct func *func = frame_of(vote->voters[i], after, depth);
		const uint64_t weight = vote->voters[i]->weight;

		if (func == leader) {
			lead += weight;
		} else if (weight > lead) {
			leader = func;
			lead = weight - lead;
		} else {
			lead -= weight;
		}
	}
	return leader;
}

/* @count of @all samples are in a row. Could they as well have been of a short, frequent callee? */
static bool may_be_chance(size_t count, size_t all)
{
	double orders = 1;

	for (size_t i = 0; i < all - count; i++)
		orders = orders * (double)(all - i) / (double)(i + 1);
	return orders < (double)(all - count + 1) * ODDS_MIN;
}

/*
 * Keep the voters that have the favourite at @depth. Returns it, with no function if it has
 * lost. A busy function may be slow because it calls a short one very often. Samples in the
 * caller then lie among those in the callee, whereas one long call has its samples in a row.
 */
static struct sampled_frame elect(struct vote *vote, size_t after, size_t depth, bool is_last)
{
	struct sampled_frame frame = { favourite(vote, after, depth), after, 0, 0 };
	const size_t voters = vote->voter_count;
	size_t first = 0, last = 0;
	uint64_t weight = 0;

	for (size_t i = 0; i < voters; i++) {
		struct sampled_stack *stack = vote->voters[i];

		weight += stack->weight;
		if (frame_of(stack, after, depth) != frame.func)
			continue;
		first = frame.count ? first : i;
		last = i;
		frame.weight += stack->weight;
		vote->voters[frame.count++] = stack;
	}
	vote->voter_count = frame.count;

	if (frame.weight <= weight / 2)
		frame.func = NULL;
	if (vote->kind == SAMPLES_SLEEPING || !is_last)
		return frame;
	if (frame.count < RUNNING_MIN ||
	    (depth && frame.count < voters &&
	     (last - first >= frame.count || may_be_chance(frame.count, voters))))
		frame.func = NULL;
	return frame;
}

static int by_time(const void *a, const void *b)
{
	return descending((*(const struct placed_sample * const *)b)->sample.time,
			  (*(const struct placed_sample * const *)a)->sample.time);
}

static void collect(struct vote *vote, const struct paths *paths,
		    const struct branch * const *steps, size_t count)
{
	void **samples __free(free) = map_values(&paths->samples);

	qsort(samples, paths->samples.count, sizeof(*samples), by_time);
	for (size_t i = 0; samples[i]; i++) {
		const struct placed_sample *placed = samples[i];

		if (placed->branch != steps[count - 1])
			continue;
		vote->stacks = grow_array(vote->stacks, vote->count, sizeof(*vote->stacks));
		vote->count += sampled_stack_of(&vote->stacks[vote->count], paths->names,
						&placed->sample, steps, count, vote->kind);
	}
}

/**
 * sampled_find - find the pruned functions on a path
 * @paths: the calls, with their samples
 * @steps: the path, the outermost call first
 * @count: the number of @steps
 * @kind: the part of the last step's self time that is to be explained
 *
 * Return: the functions, which are none if the samples do not agree.
 */
struct sampled sampled_find(const struct paths *paths, const struct branch * const *steps,
			    size_t count, enum sample_kind kind)
{
	struct vote vote = { .kind = kind };
	struct sampled found = {};

	collect(&vote, paths, steps, count);
	vote.voters = must_have(calloc(vote.count + 1, sizeof(void *)));
	for (size_t i = 0; i < vote.count; i++)
		found.weight += vote.stacks[i].weight;

	for (size_t after = 0; after < count; after++) {
		for (vote.voter_count = 0; vote.voter_count < vote.count; vote.voter_count++)
			vote.voters[vote.voter_count] = &vote.stacks[vote.voter_count];
		for (size_t depth = 0; ; depth++) {
			const struct sampled_frame frame =
				elect(&vote, after, depth, after == count - 1);

			if (!frame.func)
				break;
			found.frames = grow_array(found.frames, found.count, sizeof(frame));
			found.frames[found.count++] = frame;
		}
	}
	free(vote.stacks);
	free(vote.voters);
	return found;
}
