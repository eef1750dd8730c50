// SPDX-License-Identifier: GPL-2.0
/* Random call trees in several tasks at once, filtered as the kernel would */
#include "tests/model/model.h"

#define FIRST_TIME	(5 * NSEC_PER_SEC)
#define TREES_PER_TASK	6
#define DEPTH_MAX	7

/* A call before the filters, with its callees after it in one array */
struct draft {
	unsigned int	func;
	enum context	context;
	uint64_t	start, end;
	size_t		size;
};

struct drafts {
	struct draft	*list;
	size_t		count;
};

/* splitmix64, so that a seed means the same with every libc */
uint64_t model_random(struct model *model, uint64_t below)
{
	uint64_t mixed = model->random += 0x9e3779b97f4a7c15ULL;

	mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9ULL;
	mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebULL;
	return (mixed ^ mixed >> 31) % below;
}

int model_pid(unsigned int task)
{
	return task < MODEL_CPUS ? 0 : (int)task * 1001;
}

const char *model_comm(unsigned int task)
{
	static const char * const names[] = { "sh", "a b-1", "kworker/u8:2", "x-7 [001] 1.5:" };

	return task < MODEL_CPUS ? "<idle>" : names[task - MODEL_CPUS];
}

/* Returns a random time, mostly below the microsecond that a timestamp in text resolves. */
static uint64_t some_time(struct model *model)
{
	return model->unit * (1 + model_random(model, model_random(model, 8) ? 300 : 30000));
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH_MAX */
static uint64_t draw(struct model *model, struct drafts *drafts, uint64_t now, unsigned int depth,
		     enum context context)
{
	size_t at = drafts->count++;

	if (context < CONTEXT_NMI && !model_random(model, 9))
		context++;
	drafts->list = grow_array(drafts->list, at, sizeof(*drafts->list));
	drafts->list[at] = (struct draft){ model_random(model, MODEL_FUNCS), context, now, 0, 0 };

	for (uint64_t callees = depth < DEPTH_MAX ? model_random(model, 4) : 0; callees--;)
		now = draw(model, drafts, now + some_time(model), depth + 1, context);
	drafts->list[at].end = now + some_time(model);
	drafts->list[at].size = drafts->count - at;
	return drafts->list[at].end;
}

static bool is_kept(const struct model *model, const struct model_call *call)
{
	return call->duration >= model->mintime && call->duration <= model->maxtime &&
	       call->depth < model->depth && !(model->noints && call->context);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEPTH_MAX */
static void filter(struct model *model, const struct draft *draft, struct model_call call)
{
	bool is_hooked = !(model->unhooked >> draft->func & 1);

	if (draft->start >= model->stop)
		return;
	call.func = draft->func;
	call.context = draft->context;
	call.start = draft->start;
	call.unfinished = draft->end >= model->stop;
	call.duration = min_u64(draft->end, model->stop) - draft->start;
	call.self = call.duration;
	call.cpu = call.task < MODEL_CPUS ? call.task : model_random(model, MODEL_CPUS);

	if (is_hooked && is_kept(model, &call)) {
		struct model_call *kept = must_have(malloc(sizeof(*kept)));

		*kept = call;
		if (call.parent)
			call.parent->self -= call.duration;
		model->by_entry = grow_array(model->by_entry, model->count, sizeof(void *));
		model->by_entry[model->count++] = kept;
		call.parent = kept;
		call.level++;
	}

	call.depth += is_hooked;
	call.caller = draft->func;
	for (const struct draft *next = draft + 1; next < draft + draft->size; next += next->size)
		filter(model, next, call);
}

static void draw_filters(struct model *model)
{
	model->mintime = model_random(model, 2) ? some_time(model) * 4 : 0;
	model->maxtime = model_random(model, 4) ? UINT64_MAX : model->mintime + 50000 * model->unit;
	model->unhooked = model_random(model, 2) ? model_random(model, 1 << (MODEL_FUNCS - 2)) : 0;
	model->depth = model_random(model, 4) ? DEPTH_MAX + 1 : 1 + model_random(model, DEPTH_MAX);
	model->noints = !model_random(model, 5);
	model->stop = model->all_return ? UINT64_MAX :
		      FIRST_TIME + model->unit * (50000 + model_random(model, 500000));
}

/* Unfinished calls end together, and are logged from the innermost. */
static int by_return(const void *a, const void *b)
{
	const struct model_call *first = *(void * const *)a, *second = *(void * const *)b;

	return descending(second->start + second->duration, first->start + first->duration) ?:
	       descending(second->task, first->task) ?: descending(first->depth, second->depth);
}

void model_make(struct model *model)
{
	model->unit = model->unit ?: 1;
	while (!model->count) {
		draw_filters(model);
		for (unsigned int task = 0; task < MODEL_TASKS; task++) {
			uint64_t now = FIRST_TIME;

			for (int tree = 0; tree < TREES_PER_TASK; tree++) {
				struct drafts drafts = {};

				now = draw(model, &drafts, now + some_time(model), 0, CONTEXT_TASK);
				filter(model, drafts.list, (struct model_call){ .task = task });
				free(drafts.list);
			}
		}
	}

	model->by_return = must_have(calloc(model->count, sizeof(void *)));
	for (size_t i = 0; i < model->count; i++)
		model->by_return[i] = model->by_entry[i];
	qsort(model->by_return, model->count, sizeof(void *), by_return);
}

void model_free(struct model *model)
{
	for (size_t i = 0; i < model->count; i++)
		free(model->by_entry[i]);
	free(model->by_entry);
	free(model->by_return);
}

static int by_start(const void *a, const void *b)
{
	return descending((*(struct model_call * const *)b)->start,
			  (*(struct model_call * const *)a)->start);
}

/* Returns the calls of all tasks in one array, to free. */
struct model_call **model_in_order_of_entry(const struct model *model)
{
	struct model_call **calls = must_have(calloc(model->count, sizeof(void *)));

	for (size_t i = 0; i < model->count; i++)
		calls[i] = model->by_entry[i];
	qsort(calls, model->count, sizeof(void *), by_start);
	return calls;
}
