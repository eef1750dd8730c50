// SPDX-License-Identifier: GPL-2.0
/* The explanation of a call as JSON. explanation_text.c prints the same objects as text. */
#include "write/write.h"

/* Mark a function that only @samples show, unless there are none. */
void add_samples(json_object *object, uint64_t samples)
{
	if (!samples)
		return;
	add_flag(object, "sampled", true);
	add_number(object, "samples", samples);
}

static void add_step(json_object *path, const struct branch *branch, bool awake)
{
	json_object *step = add_object(path, NULL);

	add_func(step, branch->func);
	add_number(step, "count", branch->count);
	add_number(step, "time_ns", time_in(branch, awake));
	add_number(step, "corrected_ns", corrected_in(branch, awake));
	add_number(step, "total_ns", branch->total);
	add_number(step, "self_ns", branch->self);
	add_flag(step, "interrupt", branch->is_interrupt);
	add_flag(step, "wait", only_waits(branch->func));
	add_samples(step, branch->samples);
}

void add_path(json_object *object, const struct explanation *found, bool awake)
{
	json_object *path = add_array(object, "path");

	for (size_t i = 0; i < found->step_count; i++)
		add_step(path, found->steps[i], awake);
}

static void add_amounts(json_object *object, const struct finding *finding,
			const struct branch *root, bool awake)
{
	add_number(object, "count", finding->count);
	add_number(object, "time_ns", finding->time);
	add_share(object, "percent", finding->time, time_in(root, awake));
	add_number(object, "corrected_ns", finding->corrected);
	add_share(object, "corrected_percent", finding->corrected,
		  max_u64(corrected_in(root, awake), finding->corrected));
	add_samples(object, finding->samples);
}

/* Explain the one call in @paths. Adds "name", the times, "path", "cause" and maybe "most_self". */
void add_explanation(json_object *call, struct paths *paths, bool awake)
{
	const struct explanation found = explain(paths, awake);
	const struct branch *root = found.steps[0];
	json_object *object;

	add_func(call, root->func);
	add_number(call, "time_ns", time_in(root, awake));
	add_number(call, "duration_ns", root->total);
	add_number(call, "running_ns",
		   root->total - root->sleeping - root->runnable - root->interrupted -
		   root->unknown);
	add_number(call, "sleeping_ns", root->sleeping);
	add_number(call, "runnable_ns", root->runnable);
	add_number(call, "interrupted_ns", root->interrupted);
	add_number(call, "unknown_ns", root->unknown);

	add_path(call, &found, awake);

	object = add_object(call, "cause");
	add_func(object, found.cause.func);
	add_text(object, "kind", found.kind);
	add_text(object, "in", found.steps[found.step_count - 1]->func->name);
	add_amounts(object, &found.cause, root, awake);

	if (found.most_self.func) {
		object = add_object(call, "most_self");
		add_func(object, found.most_self.func);
		add_amounts(object, &found.most_self, root, awake);
	}
	free(found.steps);
}
