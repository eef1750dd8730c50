// SPDX-License-Identifier: GPL-2.0
/*
 * How much of a call only waited for work. On a whole system the longest calls are
 * those of tasks that have nothing to do, and nobody is waiting for them.
 */
#include "analysis/chain/chain.h"

/* A sleep in one of these lasts until there is something to do, or as long as was asked. */
static const char * const idle_functions[] = {
	"core_sys_select", "do_select", "do_sys_poll", "do_epoll_wait", "ep_poll", "io_cqring_wait",
	"do_sigtimedwait", "sigsuspend", "*sys_pause", "do_wait", "futex_wait", "do_nanosleep",
	"inet_csk_accept", "unix_accept", "__skb_wait_for_more_packets", "n_tty_read",
	"inotify_read", "eventfd_read", "timerfd_read*", "signalfd_read*", "evdev_read",
	"devkmsg_read", "do_syslog", "fuse_dev_do_read", "ring_buffer_wait", "kswapd_try_to_sleep",
};

static bool is_idle_function(const struct func *func)
{
	return source_name_matches(func->name, idle_functions, ARRAY_SIZE(idle_functions));
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the calls */
static uint64_t idle_by_name(const struct branch *branch)
{
	uint64_t time = 0;

	if (!branch->sleeping || is_idle_function(branch->func))
		return branch->sleeping;
	for (size_t i = 0; i < branch->child_count; i++)
		time += idle_by_name(branch->children[i]);
	return time;
}

/**
 * idle_time - find the sleep of an outermost call that nobody is waiting for
 * @call: the call, with those beneath it
 * @waits: the waits of its task
 * @span: its time
 *
 * An outermost call that does nothing but sleep comes from the loop of a kernel thread.
 *
 * Return: the time in ns.
 */
uint64_t idle_time(const struct branch *call, struct waits waits, struct span span)
{
	uint64_t in_state_idle = 0, not_idle = 0, time;

	for (size_t i = 0; i < waits.count; i++) {
		const struct wait *wait = &waits.list[i];

		if (wait->kind == WAIT_LATE || (wait->kind == WAIT_SLEEP && wait->state == 'D'))
			not_idle += wait_overlap(wait, span.start, span.end);
		else if (wait->kind == WAIT_SLEEP && wait->state == 'I')
			in_state_idle += wait_overlap(wait, span.start, span.end);
	}

	time = call->func->role == ROLE_SCHEDULE || call->func->role == ROLE_SLEEP ?
	       call->sleeping : idle_by_name(call);
	return min_u64(max_u64(time, in_state_idle), excess(call->sleeping, not_idle));
}
