// SPDX-License-Identifier: GPL-2.0
/* Where a sleep was ended: the waker's functions, and what their names say of the waker */
#include <string.h>

#include "analysis/timeline/internal.h"

#define FRAMES_MAX	64

/* These only pass a wake-up on. Their caller is the function that wanted it. */
static const char * const messengers[] = {
	"try_to_wake_up", "ttwu_*", "*wake_function", "*wake_up*", "wake_q_*", "swake_*",
	"complete", "complete_all", "complete_with_flags", "complete_on_current_cpu",
	"kthread_complete_and_exit", "pollwake", "ep_poll_callback", "child_wait_callback",
	"*mutex_unlock*", "rt_mutex_slowunlock", "rt_spin_unlock", "rwsem_wake", "up", "__up",
	"up_read", "up_write", "__up_read", "__up_write", "rwbase_*_unlock", "kick_pool",
	"__queue_work", "queue_work_on", "__traceiter_*", "complete_signal",
	"*send_signal_locked",
};

/* These call the handlers of timers and interrupts. On PREEMPT_RT most run in threads. */
static const struct {
	const char	*name;
	enum agent	agent;
} dispatchers[] = {
	{ "__hrtimer_run_queues", AGENT_TIMER },
	{ "__run_hrtimer", AGENT_TIMER },
	{ "call_timer_fn", AGENT_TIMER },
	{ "__handle_irq_event_percpu", AGENT_DEVICE },
	{ "handle_percpu_devid_irq", AGENT_DEVICE },
	{ "handle_softirqs", AGENT_SOFTIRQ },
	{ "__do_softirq", AGENT_SOFTIRQ },
	{ "*sysvec_*", AGENT_HARDIRQ },
	{ "*common_interrupt", AGENT_HARDIRQ },
	{ "gic_handle_irq", AGENT_HARDIRQ },
};

/* Returns the kind of handler that the function @name calls, or AGENT_UNKNOWN. */
enum agent agent_of_function(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(dispatchers); i++) {
		if (source_name_matches(name, &dispatchers[i].name, 1))
			return dispatchers[i].agent;
	}
	return AGENT_UNKNOWN;
}

/* Is this the handler of the timer that a sleep with a timeout sets? @handler may be NULL. */
bool is_timeout(const struct func *handler)
{
	static const char * const handlers[] = { "hrtimer_wakeup", "process_timeout" };

	return handler && source_name_matches(handler->name, handlers, ARRAY_SIZE(handlers));
}

/* Returns the function that asked for a wake-up, or NULL. @funcs begin with the innermost. */
const struct func *waking_function(const struct func * const *funcs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!source_name_matches(funcs[i]->name, messengers, ARRAY_SIZE(messengers)))
			return funcs[i];
	}
	return NULL;
}

/* Returns the number of frames that belong to the interrupt, and not to what it interrupted. */
static size_t end_of_interrupt(const struct backtrace *where, const struct func *handler)
{
	for (size_t i = 0; i < where->count; i++) {
		if (handler && where->funcs[i]->name == handler->name)
			return i + 1;
		if (agent_of_function(where->funcs[i]->name))
			return i;
	}
	return where->count;
}

/* Returns the functions in the text of a "where", which may be none. The caller frees them. */
struct backtrace *backtrace_parse(struct names *names, const char *text)
{
	char *copy __free(free) = must_have(strdup(text));
	struct backtrace *where = must_have(malloc(sizeof(*where) + FRAMES_MAX * sizeof(void *)));

	where->count = 0;
	for (char *rest = copy, *name; where->count < FRAMES_MAX && (name = strsep(&rest, "<"));) {
		/* trace-cmd prints the frames that are not in use too. */
		if (!*name || !strcmp(name, "-") || !strcmp(name, "0x0") || !strcmp(name, "(nil)"))
			break;
		/* kfi resolve gives an offset, and the address of a twin as NAME<ADDRESS>. */
		name[strcspn(name, "+")] = '\0';
		if (!strchr(name, '>'))
			where->funcs[where->count++] = names_func(names, name, 0);
	}
	return where;
}

/* Set the backtrace of @sleep from a list of names. Its agent and handler must be set. */
void backtrace_take(struct timeline *timeline, struct names *names, const char *where,
		    struct wait *sleep)
{
	const bool is_interrupt = sleep->agent != AGENT_TASK;
	const uintptr_t key = (uintptr_t)names_text(names, where) | is_interrupt;
	struct backtrace *found = map_get(&timeline->backtraces, key, (uintptr_t)sleep->func);

	if (!found) {
		found = backtrace_parse(names, where);
		if (is_interrupt)
			found->count = end_of_interrupt(found, sleep->func);
		found = must_have(realloc(found, sizeof(*found) + found->count * sizeof(void *)));
		map_put(&timeline->backtraces, key, (uintptr_t)sleep->func, found);
	}
	sleep->where = found->count ? found : NULL;
}
