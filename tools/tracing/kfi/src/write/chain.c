// SPDX-License-Identifier: GPL-2.0
/* The chain of a call's waits as JSON. chain_text.c prints the same objects as text. */
#include "write/write.h"

static const char * const waits_for[] = {
	[WAIT_SLEEP] = "wakeup", [WAIT_LATE] = "late_timer", [WAIT_QUEUED] = "cpu",
	[WAIT_PREEMPTED] = "cpu", [WAIT_SPIN] = "spin",
};

static const char * const endings[] = {
	[AGENT_TIMER] = "timer", [AGENT_DEVICE] = "device", [AGENT_SOFTIRQ] = "interrupt",
	[AGENT_HARDIRQ] = "interrupt",
};

static void add_name(json_object *step, const struct func *func)
{
	if (func)
		add_func(step, func);
	else
		json_object_object_add(step, "name", NULL);
}

static void add_who(json_object *step, const struct link *link)
{
	char *label __free(free) = task_label(&link->task);

	add_task(step, &link->task);
	add_text(step, "label", label);
	add_text(step, "context", agent_names[link->agent]);
	if (link->agent == AGENT_SOFTIRQ || link->agent == AGENT_HARDIRQ)
		add_number(step, "cpu", link->cpu);
}

static void add_ending(json_object *step, const struct link *link, const struct verdict *verdict)
{
	if (!verdict->ended_by)
		return;
	add_text(step, "ended_by", endings[verdict->ended_by]);
	add_flag(step, "timeout", is_timeout(verdict->handler));
	if (verdict->handler)
		add_text(step, "handler", verdict->handler->name);
	if (link->wait.device)
		add_text(step, "device", link->wait.device);
}

/* The outermost function comes first, as in a path. */
static void add_woke_in(json_object *step, const struct link *before, const struct func *func)
{
	json_object *stack = add_array(step, "woke_stack");

	for (size_t i = before->where_count; i--;)
		add_text(stack, NULL, before->where[i]->name);
	add_text(step, "woke_in", func->name);
}

static void add_link(json_object *step, struct chain *chain, size_t index)
{
	const struct verdict verdict = chain_verdict(chain, index);
	const struct link *link = chain->links[index];

	add_who(step, link);
	add_name(step, verdict.func);
	add_text(step, "kind", verdict.kind);
	add_number(step, "time_ns", verdict.time);
	add_number(step, "corrected_ns", verdict.corrected);
	add_samples(step, verdict.samples);
	add_flag(step, "traced", link->has_calls);
	if (link->waits)
		add_text(step, "waits_for", waits_for[link->wait.kind]);
	add_ending(step, link, &verdict);
	if (verdict.woke_in)
		add_woke_in(step, chain->links[index - 1], verdict.woke_in);
	add_path(step, &verdict.found, false);
	free(verdict.found.steps);
}

static void copy_member(json_object *to, const json_object *from, const char *key)
{
	json_object_object_add(to, key, json_object_get(member(from, key)));
}

/* A call that did not mostly wait is its own root cause. */
static void add_own_link(json_object *step, const json_object *call, const struct link *link)
{
	const json_object *cause = member(call, "cause");

	add_who(step, link);
	copy_member(step, cause, "name");
	copy_member(step, cause, "kind");
	copy_member(step, cause, "time_ns");
	copy_member(step, cause, "corrected_ns");
	add_samples(step, number_at(cause, "samples"));
	add_flag(step, "traced", true);
	copy_member(step, call, "path");
}

/* Add "chain" and "root_cause" to @call, which add_explanation() has filled in. */
void add_chain(json_object *call, struct chain *chain)
{
	json_object *steps = add_array(call, "chain"), *root = add_object(call, "root_cause");
	json_object *step = NULL;

	for (size_t i = 0; i < chain->count; i++) {
		step = add_object(steps, NULL);
		if (chain_has_waits(chain))
			add_link(step, chain, i);
		else
			add_own_link(step, call, chain->links[i]);
	}

	json_object_object_foreach(step, key, value) {
		if (!json_object_is_type(value, json_type_array))
			copy_member(root, step, key);
	}
}
