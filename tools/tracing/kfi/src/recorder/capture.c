// SPDX-License-Identifier: GPL-2.0
/* From switching the buffer on to switching it off */
#include <inttypes.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "recorder/recorder.h"
#include "util/progress.h"

/* The kernel has no descriptor that tells of a trigger, so we look this often. */
#define TICK_NS		(200 * NSEC_PER_MSEC)

/**
 * struct ticker - what interrupts the saving of records
 * @timer: expires at each tick
 * @fd: is readable then, and at the ending
 * @ticks: how many there have been
 */
struct ticker {
	int		timer;
	int		fd;
	uint64_t	ticks;
};

/* For a step that is one long system call, and so cannot wait to see whether it is slow */
void show_phase(const char *text)
{
	if (tcgetpgrp(STDERR_FILENO) == getpgrp())
		progress_show("%s...", text);
}

static void start_ticker(struct ticker *ticker, const struct ending *ending)
{
	const struct itimerspec period = { { 0, TICK_NS }, { 0, TICK_NS } };
	struct epoll_event event = { .events = EPOLLIN };

	ticker->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
	ticker->fd = epoll_create1(EPOLL_CLOEXEC);
	if (ticker->timer < 0 || ticker->fd < 0 ||
	    timerfd_settime(ticker->timer, 0, &period, NULL) ||
	    epoll_ctl(ticker->fd, EPOLL_CTL_ADD, ticker->timer, &event) ||
	    epoll_ctl(ticker->fd, EPOLL_CTL_ADD, ending->fd, &event))
		die("cannot make a timer: %m");
}

/* Returns false, having said why, if records could not be saved. */
static bool wait_for_tick(struct ticker *ticker, const struct recording *recording)
{
	struct pollfd tick = { ticker->fd, POLLIN, 0 };
	uint64_t expired;

	if (recording->flight_recorder)
		poll(&tick, 1, -1);
	else if (drain_until(recording->drain, ticker->fd) == DRAIN_FAILED)
		return false;

	if (read(ticker->timer, &expired, sizeof(expired)) == sizeof(expired))
		ticker->ticks += expired;
	return true;
}

static void show_progress(struct recorder *recorder, const struct ticker *ticker)
{
	struct buffer_counts counts;

	/* The line would get mixed up with the command's own. */
	if ((recorder->options.command && isatty(STDOUT_FILENO)) || !progress_is_due())
		return;
	counts = instance_counts(&recorder->instance);
	progress_show("recording: %" PRIu64 " s, %" PRIu64 " records, %" PRIu64 " overwritten",
		      ticker->ticks * TICK_NS / NSEC_PER_SEC, counts.read + counts.waiting,
		      counts.overwritten);
}

static bool run_is(struct recorder *recorder, const char *state)
{
	char *status __free(free) = tracing_read(recorder->instance.handle, KFI_STATUS);

	return status_is(status, "state", state);
}

static bool is_frozen(struct recorder *recorder)
{
	return tracing_is(recorder->instance.handle, "tracing_on", "0");
}

/* A last stop freezes the buffer, but a run that repeats has no freeze, and ends when full. */
static bool is_stopped(struct recorder *recorder)
{
	return is_frozen(recorder) ||
	       (config_has(recorder->canonical, "autorepeat") && run_is(recorder, "complete"));
}

static void switch_off(struct recorder *recorder)
{
	if (recorder->options.kfi.on) {
		show_phase("unhooking the functions");
		/* A watch or a stopon only pauses the run. Its closing records need the buffer. */
		if (is_frozen(recorder) && run_is(recorder, "running")) {
			tracing_set(recorder->instance.handle, "set_event", "");
			instance_switch(&recorder->instance, true);
		}
	}
	instance_switch(&recorder->instance, false);
	progress_clear();
}

static void switch_on(struct recorder *recorder)
{
	progress_clear();
	if (ending_wait(&recorder->ending, 0))
		die("interrupted before the recording began");

	if (recorder->options.command)
		ending_adopt(&recorder->ending, recorder->launch.name, recorder->launch.pid);
	instance_switch(&recorder->instance, true);

	/* A script may wait for this line, so it comes only now. */
	if (recorder->options.command)
		launch_release(&recorder->launch);
	else
		say("recording; press Ctrl-C to stop");
}

/* Returns with the buffer switched off, and its last records still in it. */
void recorder_capture(struct recorder *recorder, struct recording *recording)
{
	struct ending *ending = &recorder->ending;
	bool ok = true, stopped = false;
	struct ticker ticker = {};

	/* A buffer that is being emptied is never full. */
	recording->flight_recorder = recorder->options.flight_recorder ||
				     config_has(recorder->canonical, "trigger stop full");
	recording->drain = drain_open(recording->instance, recording->output);
	start_ticker(&ticker, ending);
	switch_on(recorder);

	while (!stopped) {
		ok = wait_for_tick(&ticker, recording);
		if (!ok || ending_wait(ending, 0) || followed_have_exited(recorder))
			break;
		show_progress(recorder, &ticker);
		stopped = is_stopped(recorder);
	}
	close(ticker.timer);
	close(ticker.fd);
	switch_off(recorder);

	/* A trigger is no reason to cut the user's work short. */
	if (stopped && recorder->options.command && !ending_wait(ending, 0)) {
		say("the trace is complete; waiting for %s, or for Ctrl-C", recorder->launch.name);
		ending_wait(ending, -1);
	}
	if (recorder->options.command)
		launch_check(&recorder->launch);
	ending_settle(ending);
	if (!ok)
		exit(EXIT_FAILURE);
}
