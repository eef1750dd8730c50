// SPDX-License-Identifier: GPL-2.0
/*
 * From a text to a change of the watches, which takes effect whole or not at all.
 *
 * Each request is first turned into a step, with no lock held. Then the steps
 * are applied to a copy of the group's set, and the copy replaces the set.
 */
#define pr_fmt(fmt) "ksym_tracer: " fmt

#include <linux/slab.h>

#include "watches.h"

/* The message in errors.c names this limit. */
#define STEPS_MAX 64

/**
 * struct ksym_step - a request whose variable has been found
 * @mark: where the request begins in the lexer's text
 * @for_all: the request removes every watch
 * @target: otherwise, what it begins with. The modules are held until the watch is in the set.
 * @path: the way on from there
 * @watch: the new watch for that place, or NULL to remove the old one
 */
struct ksym_step {
	size_t			mark;
	bool			for_all;
	struct ksym_target	target;
	struct ksym_path	path;
	struct ksym_watch	*watch;
};

/**
 * struct ksym_change - the requests of one text
 * @request: the request that is being parsed
 * @nr_steps: how many of @steps are in use
 * @steps: in the order of the text
 */
struct ksym_change {
	struct ksym_request	request;
	unsigned int		nr_steps;
	struct ksym_step	steps[STEPS_MAX];
};

static enum kfi_error prepare(struct ksym_step *step, struct ksym_request *request)
{
	step->for_all = ksym_request_is_for_all(request);
	if (step->for_all)
		return KFI_OK;

	step->path = request->path;
	if (!request->mode) {
		request->len = 1;
		return ksym_target_find(request, &step->target);
	}

	return ksym_check_permission() ?: ksym_target_find(request, &step->target) ?:
	       ksym_target_check(&step->target.range, request) ?:
	       ksym_watch_new(request, &step->target.range, &step->watch);
}

static enum kfi_error fail_at(struct kfi_lexer *lex, const struct ksym_step *step,
			      enum kfi_error err)
{
	lex->mark = step->mark;
	return err;
}

static enum kfi_error read_steps(struct ksym_change *change, struct kfi_lexer *lex)
{
	struct kfi_token token;
	enum kfi_error err = kfi_lexer_next(lex, &token);

	while (!err && token.text) {
		struct ksym_step *step;

		if (change->nr_steps == STEPS_MAX)
			return KFI_ERR_MANY_REQUESTS;

		step = &change->steps[change->nr_steps++];
		step->mark = lex->mark;
		err = ksym_request_parse(lex, &token, &change->request);
		if (err)
			return err;

		err = prepare(step, &change->request);
		if (err)
			return fail_at(lex, step, err);
	}
	return err;
}

static enum kfi_error apply_step(const struct ksym_step *step, const struct ksym_group *group,
				 struct ksym_set *set)
{
	unsigned int index = ksym_set_find(set, &step->target.range, &step->path);

	if (step->for_all) {
		set->nr = 0;
	} else if (!step->watch) {
		if (index == set->nr)
			return KFI_ERR_NO_WATCH;
		ksym_set_remove(set, index);
	} else {
		if (index == ARRAY_SIZE(set->watch))
			return KFI_ERR_NO_REGISTER;
		set->watch[index] = step->watch;
		set->nr = max(set->nr, index + 1);
	}
	return ksym_set_fits(group, set) ? KFI_OK : KFI_ERR_NO_REGISTER;
}

static void warn_if_longer(const struct ksym_watch *watch)
{
	if (watch->request.full_size)
		pr_warn("the watch on %s covers " KSYM_LONGER_FORMAT "\n", watch->pieces[0].name,
			watch->len, watch->request.full_size);
}

static enum kfi_error change_group(struct ksym_group *group, struct ksym_change *change,
				   struct kfi_lexer *lex)
{
	struct ksym_step *step, *end = change->steps + change->nr_steps;
	struct ksym_watch *culprit = NULL;
	struct ksym_set next = group->set;
	enum kfi_error err;

	for (step = change->steps; step < end; step++) {
		err = apply_step(step, group, &next);
		if (err)
			return fail_at(lex, step, err);
	}

	err = ksym_replace_watches(group, &next, &culprit);

	for (step = change->steps; step < end; step++) {
		if (err && step->watch == culprit)
			return fail_at(lex, step, err);

		/* The set owns it now. */
		if (step->watch && ksym_set_contains(&group->set, step->watch)) {
			warn_if_longer(step->watch);
			step->watch = NULL;
		}
	}
	return err;
}

static enum kfi_error commit(struct trace_array *tr, struct ksym_change *change,
			     struct kfi_lexer *lex)
{
	struct ksym_group *group;
	enum kfi_error err;

	guard(mutex)(&ksym_lock);

	ksym_disarm_ended();
	group = ksym_own_group(tr);
	if (group)
		return change_group(group, change, lex);

	group = kzalloc(sizeof(*group), GFP_KERNEL);
	if (!group)
		return KFI_ERR_NO_MEMORY;

	group->tr = tr;
	group->in_use = kfi_consumer_of(&ksym_consumers, tr);
	err = change_group(group, change, lex);
	if (group->set.nr)
		ksym_add_group(group);
	else
		kfree(group);
	return err;
}

/**
 * ksym_change_watches - do what a text asks for
 * @tr: the instance whose watches it changes
 * @lex: has been fed all of the text. After an error it points at the place.
 *
 * Return: KFI_OK, or why nothing was changed.
 */
enum kfi_error ksym_change_watches(struct trace_array *tr, struct kfi_lexer *lex)
{
	struct ksym_change *change __free(kvfree) = kvzalloc(sizeof(*change), GFP_KERNEL);
	enum kfi_error err;

	if (!change)
		return KFI_ERR_NO_MEMORY;

	kfi_lexer_end(lex);
	err = read_steps(change, lex) ?: commit(tr, change, lex);

	for (unsigned int i = 0; i < change->nr_steps; i++) {
		ksym_watch_free(change->steps[i].watch);
		ksym_target_put(&change->steps[i].target);
	}
	return err;
}
