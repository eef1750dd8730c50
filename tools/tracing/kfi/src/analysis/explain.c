// SPDX-License-Identifier: GPL-2.0
/*
 * Following one call down to where its time went.
 *
 * The calls beneath it are merged by path, so that a thousand short calls of one
 * function outweigh one longer call of another. From the top, the path follows the
 * heaviest branch, as long as that branch outweighs its parent's self time and is a
 * fair part of the whole. All of that goes by the times without the tracer's own.
 * Then samples may add the pruned functions that are on the path, or beneath its end.
 */
#include "analysis/explain.h"
#include "analysis/profile.h"
#include "analysis/sampled.h"

/* The path ends before a branch that has less than 1/LEAST_PART of the whole time. */
#define LEAST_PART	5

/* Samples of a running task must stand for 1/LEAST_SAMPLED of the time that they explain. */
#define LEAST_SAMPLED	4

/* @sample is one of @visit, which has been added to @branch. A later call beneath may take it. */
void explain_add_sample(struct paths *paths, struct branch *branch, const struct visit *visit,
			const struct sample *sample, struct names *names)
{
	struct placed_sample *placed = map_get_or_make(&paths->samples, sample->time,
						       sample->is_asleep, sizeof(*placed));

	*placed = (struct placed_sample){ *sample, branch };
	paths->names = names;
	if (!branch->has_samples)
		branch->caller = visit->node.caller;
	else if (branch->caller != visit->node.caller)
		branch->caller = NULL;
	branch->has_samples = true;
}

/* Like paths_add(), with all that explain() can use. A call must come before those beneath it. */
struct branch *explain_add(struct paths *paths, struct branch *parent, const struct visit *visit,
			   const struct sources *sources)
{
	struct branch *branch = paths_add(paths, parent, visit);

	branch->overhead = overhead_plus(branch->overhead,
					 overhead_of_call(&sources->overheads, visit->task,
							  &visit->node));
	for (size_t i = 0; i < visit->samples.count; i++)
		explain_add_sample(paths, branch, visit, &visit->samples.list[i], sources->names);
	return branch;
}

static struct overhead self_overhead(const struct branch *branch)
{
	struct overhead overhead = branch->overhead;

	for (size_t i = 0; i < branch->child_count; i++)
		overhead = overhead_minus(overhead, branch->children[i]->overhead);
	return overhead;
}

static uint64_t self_time_in(const struct branch *branch, bool awake)
{
	return branch->self - (awake ? branch->slept : 0);
}

static uint64_t corrected_self_in(const struct branch *branch, bool awake)
{
	const struct overhead overhead = self_overhead(branch);

	return excess(self_time_in(branch, awake),
		      overhead_sum(overhead) - (awake ? overhead.sleeping : 0));
}

/* Returns NULL if the self time, or the time of lost calls, outweighs every child. */
static const struct branch *heaviest_child(const struct branch *branch, bool awake)
{
	uint64_t most = max_u64(corrected_self_in(branch, awake), branch->missing);
	const struct branch *heaviest = NULL;

	for (size_t i = 0; i < branch->child_count; i++) {
		if (corrected_in(branch->children[i], awake) > most) {
			heaviest = branch->children[i];
			most = corrected_in(heaviest, awake);
		}
	}
	return heaviest;
}

/* Does the call only pass on a system call or an exception, without saying which one? */
bool only_dispatches(const struct node *node)
{
	static const char * const dispatchers[] = {
		"x64_sys_call", "ia32_sys_call", "do_syscall_64", "do_el0_svc*", "el0_svc_common",
		"invoke_syscall",
	};

	return node->self < node->duration / 2 &&
	       source_name_matches(node->func->name, dispatchers, ARRAY_SIZE(dispatchers));
}

/**
 * struct part - one way in which the last step of a path has spent time
 * @kind: as in struct explanation
 * @time: how much
 * @overhead: the tracer's part of @time
 * @is_wait: it is put down to the function that asked for the wait
 * @samples: the enum sample_kind that shows where it went, or NO_SAMPLES
 */
struct part {
	const char	*kind;
	uint64_t	time;
	uint64_t	overhead;
	bool		is_wait;
	int		samples;
};

#define NO_SAMPLES	(-1)

static struct part largest_part(const struct branch *end, bool in_interrupt, bool awake)
{
	const struct overhead overhead = self_overhead(end);
	const uint64_t ran = excess(end->self, end->slept + end->queued + end->preempted +
					       end->stolen + end->unproven);
	/* The count of dropped calls does not say how many were in interrupts. */
	const uint64_t in_stolen = end->stolen ?
				   share(overhead.running, end->stolen, ran + end->stolen) : 0;
	const uint64_t in_queued = share(overhead.runnable, end->queued,
					 end->queued + end->preempted);
	const uint64_t spread = heaviest_child(end, awake) ? time_in(end, awake) : 0;
	const struct part parts[] = {
		{ in_interrupt ? "interrupted" : "running", ran, overhead.running - in_stolen,
		  false, SAMPLES_RUNNING },
		{ "unproven", end->unproven, 0, false, SAMPLES_RUNNING },
		{ "sleeping", awake ? 0 : end->slept, overhead.sleeping, true, SAMPLES_SLEEPING },
		{ "runnable", end->queued, in_queued, true, SAMPLES_SLEEPING },
		{ "preempted", end->preempted, overhead.runnable - in_queued, true, NO_SAMPLES },
		{ "interrupted", end->stolen, in_stolen, false, SAMPLES_STOLEN },
		{ "unknown", end->missing, 0, false, NO_SAMPLES },
		{ "spread", spread, excess(spread, corrected_in(end, awake)), false, NO_SAMPLES },
	};
	/* Begin with "unproven" if no running time is proven, even for a call of zero duration. */
	size_t most = !parts[0].time && !in_interrupt;

	for (size_t i = 1; i < ARRAY_SIZE(parts); i++) {
		if (excess(parts[i].time, parts[i].overhead) >
		    excess(parts[most].time, parts[most].overhead))
			most = i;
	}
	return parts[most];
}

/* Returns a step for a function that has only samples. It belongs to @paths, but is in no tree. */
static const struct branch *sampled_step(struct paths *paths, const struct sampled_frame *frame,
					 uint64_t time, struct overhead overhead)
{
	struct branch *step = map_get_or_make(&paths->branches, 0, paths->branches.count,
					      sizeof(*step));

	*step = (struct branch){
		.func = frame->func, .total = time, .overhead = overhead, .samples = frame->count,
	};
	return step;
}

static void add_step(struct explanation *result, const struct branch *step)
{
	result->steps = grow_array(result->steps, result->step_count, sizeof(struct branch *));
	result->steps[result->step_count++] = step;
}

/*
 * Add the functions that samples show to the path. One between two recorded calls took at
 * least the time of the inner call. One beneath the last has its samples' share of @part.
 */
static void add_sampled_steps(struct explanation *result, struct paths *paths,
			      const struct part *part, bool awake)
{
	const struct branch **steps __free(free) = result->steps;
	const size_t count = result->step_count;
	struct sampled found = sampled_find(paths, steps, count, part->samples);
	const struct sampled_frame *frame = found.frames, *end = frame ? frame + found.count : NULL;

	if (!part->is_wait && found.weight < part->time / LEAST_SAMPLED)
		end = frame;
	result->steps = NULL;
	result->step_count = 0;
	for (size_t i = 0; i < count; i++) {
		add_step(result, steps[i]);
		for (; frame != end && frame->after == i; frame++) {
			const bool is_between = i + 1 < count;
			const uint64_t time = is_between ? time_in(steps[i + 1], awake) :
					      share(part->time, frame->weight, found.weight);
			const struct overhead overhead = {
				.running = is_between ? time - corrected_in(steps[i + 1], awake) :
					   share(part->overhead, frame->weight, found.weight),
			};

			add_step(result, sampled_step(paths, frame, time, overhead));
		}
	}
	free(found.frames);
}

/*
 * Put @part of the time of the recorded call @end down to a step of the path. For a wait that
 * is the function that asked for it, since it is no news that schedule() slept.
 */
static void find_cause(struct explanation *result, const struct branch *end,
		       const struct part *part)
{
	const struct branch *last = result->steps[result->step_count - 1];
	size_t at = result->step_count - 1;

	while (part->is_wait && at && only_waits(result->steps[at]->func))
		at--;
	result->kind = part->kind;
	result->cause = (struct finding){
		.func = result->steps[at]->func,
		.count = last->samples ? 0 : end->count,
		.time = last->samples ? last->total : part->time,
		.corrected = last->samples ? corrected_in(last, false) :
					     excess(part->time, part->overhead),
		.samples = result->steps[at]->samples,
	};
}

/*
 * Find a function that has the most self time but is on no heavy path, like a
 * widely used helper.
 */
static void find_most_self(struct explanation *result, const struct paths *paths,
			   const struct branch *end, bool awake)
{
	void **branches __free(free) = map_values(&paths->branches);
	const struct tally *top = NULL;
	struct profile profile = {};

	for (size_t i = 0; branches[i]; i++) {
		const struct branch *branch = branches[i];
		struct tally *tally = profile_tally(&profile, branch->func, NULL);

		tally->total += self_time_in(branch, awake);
		tally->self += corrected_self_in(branch, awake);
		tally->durations.count += branch->count;
		if (!top || tally->self > top->self ||
		    (tally->self == top->self && tally->func->id < top->func->id))
			top = tally;
	}

	if (top && top->self - top->self / 10 > corrected_self_in(end, awake))
		result->most_self = (struct finding){
			top->func, top->durations.count, top->total, top->self, 0
		};
	profile_free(&profile);
}

/**
 * explain - find where the time of one call went
 * @paths: holds that call and the calls beneath it
 * @awake: leave out the time for which the task slept
 *
 * Return: the explanation, which points into @paths. The caller frees its @steps.
 */
struct explanation explain(struct paths *paths, bool awake)
{
	const struct branch *root = paths->trunk.children[0], *step = root, *end;
	struct explanation result = {};
	bool in_interrupt = false;
	struct part part;

	paths_sort(paths);
	do {
		add_step(&result, step);
		in_interrupt |= step != root && step->is_interrupt;
		end = step;
		step = heaviest_child(step, awake);
	} while (step && corrected_in(step, awake) >= corrected_in(root, awake) / LEAST_PART);
	find_most_self(&result, paths, end, awake);

	part = largest_part(end, in_interrupt, awake);
	if (end->has_samples && part.samples != NO_SAMPLES)
		add_sampled_steps(&result, paths, &part, awake);
	find_cause(&result, end, &part);
	return result;
}
