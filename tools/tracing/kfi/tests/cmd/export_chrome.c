// SPDX-License-Identifier: GPL-2.0
/* The CPUs, states, arrows, system calls and interrupts of kfi export --format chrome */
#include <inttypes.h>

#include "tests/command.h"
#include "tests/sample.h"

/* These take times in microseconds, as six digits. */
#define AT(task, cpu, flags, us, body)	"  " task " [00" #cpu "] " flags " 0." #us ": " body "\n"
#define BY(task, cpu, us, body)		AT(task, cpu, ".....", us, body)
#define SWITCH_AS(kind, cpu, us, prev, pid, state, next, next_pid)			\
	BY("<...>-" #pid, cpu, us, kind ": prev_comm=" prev " prev_pid=" #pid		\
	   " prev_prio=120 prev_state=" state " next_comm=" next " next_pid=" #next_pid	\
	   " next_prio=120")
#define SWITCH(...)		SWITCH_AS("sched_switch", __VA_ARGS__)
#define WAKING(name, pid)	"sched_waking: comm=" name " pid=" #pid " prio=120 target_cpu=000"
#define START	BY("a-1", 0, 000010, "kfi_start: run=1 started_at=10000 has_parts=1")

/* a-1 sleeps from 200 to 500 us, when b-2 wakes it, and gets CPU 1 at 600 us. */
#define WAIT(us)									\
	BY("a-1", 1, us, "kfi_wait: since=200000 sleeping=300000 runnable=100000 state=D " \
	   "woken_by=task func=0x0 where=complete<finish<0x0 device=- waker_cpu=0 "	\
	   "waker_pid=2 waker_comm=b")

static uint64_t time_at(const json_object *event, const char *key)
{
	uint64_t ns;

	assert_true(parse_time(text_at(event, key), NSEC_PER_USEC, &ns));
	return ns;
}

static const char *track_name(const json_object *result, const json_object *on)
{
	for (size_t i = 0; i < length_of(result, "traceEvents"); i++) {
		const json_object *event = item(result, "traceEvents", i);

		if (!strcmp(text_at(event, "name"), "thread_name") &&
		    number_at(event, "tid") == number_at(on, "tid") &&
		    number_at(event, "pid") == number_at(on, "pid"))
			return text_at(member(event, "args"), "name");
	}
	return "";
}

static const json_object *chrome_of(const char *options, const char *log)
{
	char *words __free(free) = format("-F chrome%s%s", *options ? " " : "", options);

	assert_int_equal(run_words(export_main, words, log), 0);
	return outcome_json();
}

/* Returns "NAME START-END;" in microseconds for each slice of @track, but for those of arrows. */
static char *slices_of(const json_object *result, const char *track)
{
	char *text;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	for (size_t i = 0; i < length_of(result, "traceEvents"); i++) {
		const json_object *event = item(result, "traceEvents", i);

		if (*text_at(event, "ph") == 'X' && strcmp(text_at(event, "cat"), "wakeup") != 0 &&
		    !strcmp(track_name(result, event), track))
			fprintf(file, "%s %g-%g;", text_at(event, "name"),
				(double)time_at(event, "ts") / 1000,
				(double)(time_at(event, "ts") + time_at(event, "dur")) / 1000);
	}
	fclose(file);
	return text;
}

/*
 * Returns "TRACK: SLICE TIME > TRACK: SLICE TIME;" for each arrow. Perfetto binds each
 * end to the slice that began last on its track, which must be the event before it.
 */
static char *arrows_of(const json_object *result)
{
	uint64_t id = 0;
	char *text;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	for (size_t i = 1; i < length_of(result, "traceEvents"); i++) {
		const json_object *event = item(result, "traceEvents", i);
		const json_object *slice = item(result, "traceEvents", i - 1);
		const bool is_start = *text_at(event, "ph") == 's';

		if (!is_start && *text_at(event, "ph") != 'f')
			continue;
		id += is_start;
		assert_int_equal(number_at(event, "id"), id);
		assert_string_equal(text_at(event, "bp"), is_start ? "" : "e");
		assert_int_equal(number_at(slice, "tid"), number_at(event, "tid"));
		assert_int_equal(time_at(slice, "ts"), time_at(event, "ts"));
		assert_int_equal(time_at(slice, "dur"), 0);
		fprintf(file, "%s: %s %" PRIu64 "%s", track_name(result, event),
			text_at(slice, "name"), time_at(event, "ts") / 1000,
			is_start ? " > " : ";");
	}
	fclose(file);
	return text;
}

static const char scheduled[] =
	SWITCH(0, 000100, "swapper/0", 0, "R", "a", 1)
	SWITCH(0, 000200, "a", 1, "D", "b", 2)
	BY("b-2", 0, 000300, WAKING("a", 1))
	SWITCH(0, 000400, "b", 2, "R+", "a", 1)
	AT("a-1", 0, "d.h..", 000450, WAKING("c", 3))
	SWITCH(1, 000470, "swapper/1", 0, "R", "c", 3)
	SWITCH(0, 000500, "a", 1, "S", "b", 2)
	SWITCH(0, 000600, "b", 2, "Z", "swapper/0", 0)
	BY("c-3", 1, 000650, WAKING("a", 1))
	SWITCH(0, 000700, "swapper/0", 0, "R", "d", 4);

TEST(chrome_has_cpus_states_and_arrows_from_the_scheduler_alone)
{
	const json_object *result = chrome_of("", scheduled);

	assert_said(NULL);
	assert_text(slices_of(result, "CPU 0"), "a-1 100-200;b-2 200-400;a-1 400-500;b-2 500-600;");
	assert_text(slices_of(result, "CPU 1"), "c-3 470-700;");
	assert_text(slices_of(result, "a state"),
		    "Running 100-200;Sleeping 200-300;Runnable 300-400;Running 400-500;"
		    "Sleeping 500-650;Runnable 650-700;");
	assert_text(slices_of(result, "b state"),
		    "Running 200-400;Runnable (preempted) 400-500;Running 500-600;");
	assert_text(slices_of(result, "c state"), "Runnable 450-470;Running 470-700;");
	assert_text(arrows_of(result),
		    "b state: wakes a-1 300 > a state: woken by b-2 400;"
		    "CPU 0 interrupts: wakes c-3 450 > c state: woken by hardirq 470;");
	assert_contains(outcome.out, "{\"woken_by\":\"task\",\"waker\":\"b-2\",\"state\":\"D\"}");
	assert_contains(outcome.out, "\"task\",\"holder\":\"a-1\",\"held_ns\":100000}");
}

TEST(chrome_applies_the_filters_to_states)
{
	const json_object *result = chrome_of("--task a --from 0.000250", scheduled);

	assert_text(slices_of(result, "CPU 0"), "a-1 400-500;");
	assert_text(slices_of(result, "b state"), "");
	assert_text(slices_of(chrome_of("--min 150us", scheduled), "a state"), "Sleeping 500-650;");
	assert_int_equal(length_of(chrome_of("--pid 9", scheduled), "traceEvents"), 0);
	assert_said("no record in");
}

TEST(chrome_counts_a_switch_that_is_logged_twice_once)
{
	static const char log[] =
		SWITCH(0, 000100, "b", 2, "S", "a", 1)
		SWITCH_AS("kptrace_switch", 0, 000101, "b", 2, "S", "a", 1)
		BY("a-1", 0, 000150, "kptrace_task: try_to_wake_up comm=b pid=2 cpu=0")
		SWITCH_AS("kptrace_switch", 0, 000200, "a", 1, "S", "b", 2);
	const json_object *result = chrome_of("", log);

	assert_text(slices_of(result, "CPU 0"), "a-1 100-200;");
	assert_text(slices_of(result, "b state"), "Sleeping 100-150;Runnable 150-200;");
}

static const json_object *chrome_around(const char *hole)
{
	char *log __free(free) = format("%s%s%s",
					SWITCH(1, 000050, "swapper/1", 0, "R", "c", 3)
					SWITCH(0, 000100, "a", 1, "S", "b", 2), hole,
					SWITCH(1, 000300, "c", 3, "S", "swapper/1", 0)
					SWITCH(0, 000400, "b", 2, "S", "a", 1)
					SWITCH(0, 000500, "a", 1, "S", "b", 2));

	return chrome_of("", log);
}

TEST(chrome_shows_no_state_across_a_loss_or_a_pause)
{
	const json_object *result = chrome_around("CPU:1 [LOST 5 EVENTS]\n");

	assert_text(slices_of(result, "CPU 0"), "a-1 50-100;b-2 100-400;a-1 400-500;");
	assert_text(slices_of(result, "CPU 1"), "");
	assert_text(slices_of(result, "a state"), "Running 50-100;Running 400-500;");

	result = chrome_around(BY("b-2", 0, 000150, "kptrace_pause: -")
			       BY("b-2", 0, 000250, "kptrace_restart: -"));
	assert_text(slices_of(result, "CPU 0"), "a-1 50-100;a-1 400-500;");
	assert_text(slices_of(result, "a state"), "Running 50-100;Running 400-500;");
}

TEST(chrome_shows_only_the_tasks_that_pass_a_pid_filter)
{
	static const char log[] =
		SWITCH(0, 000100, "x", 8, "S", "a", 1)
		SWITCH(0, 000200, "a", 1, "S", "x", 8)
		SWITCH(0, 000300, "x", 8, "S", "a", 1)
		SWITCH(0, 000400, "a", 1, "S", "x", 8)
		SWITCH(0, 000500, "y", 9, "S", "a", 1);
	const json_object *result = chrome_of("", log);

	assert_text(slices_of(result, "CPU 0"), "a-1 100-200;a-1 300-400;");
	assert_text(slices_of(result, "a state"),
		    "Running 100-200;Sleeping 200-300;Running 300-400;Sleeping 400-500;");
	assert_text(slices_of(result, "x state"), "");

	result = chrome_of("", BY("a-1", 0, 000010, "kfi_start: run=1 all_tasks=0")
			   SWITCH(0, 000100, "swapper/0", 0, "R", "a", 1)
			   SWITCH(0, 000200, "a", 1, "S", "x", 8)
			   SWITCH(0, 000300, "x", 8, "S", "a", 1));
	assert_text(slices_of(result, "CPU 0"), "a-1 100-200;");
}

TEST(chrome_has_what_the_tracers_own_records_prove)
{
	static const char log[] = START WAIT(000600)
		BY("a-1", 1, 000700,
		   "kfi_parts: sleeping=300000 runnable=100000 interrupted=7000 duration=600000")
		CALL("a-1", 1, 0.000700, 600, 600, 0, "f <-g")
		CALL("a-1", 1, 0.000850, 30, 30, 1, "inner <-h")
		BY("a-1", 0, 000900, "kfi_parts: runnable=20000 preempted=20000 duration=100000")
		CALL("a-1", 0, 0.000900, 100, 70, 0, "h <-g");
	const json_object *result = chrome_of("", log);

	/* The preemption in h has no record, so only its callee is known to have run. */
	assert_text(slices_of(result, "a state"),
		    "Running 100-200;Sleeping 200-500;Runnable 500-600;Running 600-700;"
		    "Running 820-850;");
	assert_text(slices_of(result, "CPU 0"), "");
	assert_text(slices_of(result, "CPU 1"), "a-1 600-700;a-1 820-850;");
	assert_text(slices_of(result, "a"), "f 100-700;h 800-900;inner 820-850;");
	assert_text(arrows_of(result), "b state: wakes a-1 500 > a state: woken by b-2 600;");
	assert_contains(outcome.out, "\"waker\":\"b-2\",\"where\":[\"complete\",\"finish\"]");
	assert_contains(outcome.out, "\"runnable_ns\":100000,\"interrupted_ns\":7000}");

	run(export, "-F", "csv", "--func", "f", file_of(log));
	assert_contains(outcome.out, ",unknown_ns,partial,runnable_ns\n");
	assert_contains(outcome.out, ",600000,600000,300000,7000,0,0,0,0,100000\n");
}

TEST(chrome_has_a_wait_once_if_the_tracer_and_the_scheduler_both_log_it)
{
	static const char before[] = START
		SWITCH(0, 000100, "b", 2, "R", "a", 1)
		SWITCH(0, 000203, "a", 1, "D", "b", 2)
		BY("b-2", 0, 000501, WAKING("a", 1));
	static const char * const orders[] = {
		SWITCH(1, 000598, "swapper/1", 0, "R", "a", 1) WAIT(000600),
		WAIT(000600) SWITCH(1, 000600, "swapper/1", 0, "R", "a", 1),
	};

	for (size_t i = 0; i < ARRAY_SIZE(orders); i++) {
		char *log __free(free) = format("%s%s%s", before, orders[i],
						SWITCH(1, 000700, "a", 1, "S", "swapper/1", 0));
		const json_object *result = chrome_of("", log);

		assert_text(slices_of(result, "a state"),
			    "Running 100-200;Sleeping 200-500;Runnable 500-600;Running 600-700;");
		assert_text(arrows_of(result),
			    "b state: wakes a-1 500 > a state: woken by b-2 600;");
	}
}

#define TIMER_WAIT	"kfi_wait: since=200000 sleeping=300000 runnable=100000 state=S "	\
	"woken_by=timer func=hrtimer_wakeup where=0x0 waker_cpu=1 waker_pid=2 waker_comm=\"b\\"
#define TIMER_DELAY	"kfi_delay: since=400000 duration=100000 reason=timer held=90000 "	\
	"held_by=irqs_off func=slow holder_cpu=1 holder_pid=2 holder_comm=\"b\\"

TEST(chrome_draws_the_arrow_of_a_late_timer_from_its_cpu)
{
	const json_object *result = chrome_of("", START BY("a-1", 0, 000600, TIMER_WAIT)
					      BY("a-1", 0, 000600, TIMER_DELAY));

	assert_text(slices_of(result, "a state"),
		    "Sleeping 200-400;Sleeping (timer is late) 400-500;Runnable 500-600;");
	assert_text(arrows_of(result),
		    "CPU 1 interrupts: wakes a-1 500 > a state: woken by hrtimer_wakeup 600;");
	assert_contains(outcome.out,
			"\"holder\":\"\\\"b\\\\-2\",\"held_ns\":90000,\"func\":\"slow\"");
}

#define SYSCALL(name, more) "kptrace_syscall: " name " args={0x3,0x1f,0x0,0x0,0x0,0x0} nr=1" more

TEST(chrome_has_the_system_calls_and_interrupts_of_kptrace)
{
	static const char log[] =
		BY("b-2", 1, 000090, "kptrace_syscall_return: sys_read ret=4 duration=50000")
		BY("a-1", 0, 000100, SYSCALL("sys_openat", " path=/a \"b"))
		AT("a-1", 0, "..s..", 000110, "kptrace_softirq: RCU irq=9")
		AT("a-1", 0, "d.H..", 000120, "kptrace_irq: virtio0 req irq=24")
		AT("a-1", 0, "d.H..", 000130,
		   "kptrace_irq_return: virtio0 req irq=24 ret=1 duration=9000")
		AT("a-1", 0, "..s..", 000140,
		   "kptrace_softirq_return: RCU irq=9 ret=1 duration=30000")
		BY("a-1", 1, 000200, "kptrace_syscall_return: sys_openat ret=-2 duration=100000")
		BY("a-1", 1, 000200, "kptrace_syscall_return: sys_getpid ret=1 duration=300")
		BY("b-2", 0, 000300, SYSCALL("sys_pause", ""))
		BY("a-1", 1, 000400, SYSCALL("sys_exit_group", ""))
		BY("c-3", 1, 000500, "kptrace_mark: end");
	const json_object *result = chrome_of("", log);

	assert_text(slices_of(result, "a system calls"),
		    "sys_openat 100-200;sys_getpid 200-200.3;sys_exit_group 400-400;");
	assert_text(slices_of(result, "b system calls"), "sys_read 40-90;sys_pause 300-500;");
	assert_text(slices_of(result, "CPU 0 interrupts"), "virtio0 req 121-130;");
	assert_text(slices_of(result, "CPU 0 softirqs"), "RCU 110-140;");
	assert_contains(outcome.out, "{\"ret\":-2,\"arg0\":\"0x3\",\"arg1\":\"0x1f\",");
	assert_contains(outcome.out, "\"path\":\"/a \\\"b\"}");
	assert_contains(outcome.out, "{\"ret\":1,\"irq\":24}");
}

TEST(chrome_gives_no_length_to_a_system_call_whose_return_may_be_missing)
{
	static const char log[] =
		BY("a-1", 0, 000100, SYSCALL("sys_read", ""))
		BY("b-2", 0, 000110, SYSCALL("sys_pause", ""))
		"CPU:0 [LOST 5 EVENTS]\n"
		BY("c-3", 0, 000200, "kptrace_mark: on")
		BY("a-1", 0, 000400, "kptrace_syscall_return: sys_read ret=1 duration=250000");
	const json_object *result = chrome_of("", log);

	assert_text(slices_of(result, "a system calls"), "sys_read 100-100;sys_read 150-400;");
	assert_text(slices_of(result, "b system calls"), "sys_pause 110-110;");
}

static size_t count_lines(const char *text, const char *start)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == '\n' && skip_prefix(text + 1, start);
	return count;
}

/* The timeline would hold only 2^18 waits. */
TEST(chrome_keeps_every_short_wait_of_a_long_trace)
{
	char *log __free(free) = NULL;
	const unsigned int waits = (1 << 18) + 100;
	size_t size;
	FILE *file = must_have(open_memstream(&log, &size));

	for (unsigned int i = 0; i < waits; i++)
		fprintf(file, "a-1 [000] ..... 1.%06u: kfi_delay: since=1%06u000 %s\n", 2 * i + 1,
			2 * i, "duration=500 reason=preempted");
	fclose(file);
	run(export, "-F", "chrome", file_of(log));
	assert_said(NULL);
	assert_int_equal(count_lines(outcome.out, "{\"name\":\"Runnable (preempted)\""), waits);
}
