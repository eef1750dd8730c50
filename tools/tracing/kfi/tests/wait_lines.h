/* SPDX-License-Identifier: GPL-2.0 */
/* Macros for the lines that show waits, and a small boot that has some. Lengths are in us. */
#ifndef KFI_WAIT_LINES_H
#define KFI_WAIT_LINES_H

#include "tests/sample.h"

/* @since is in microseconds too. */
#define RUN_START(task, time, since, by)						\
	LINE(task, 0, time, "kfi_start: run=1 block=1 started_at=" #since "000 started_by=" by \
	     " mintime=500000 hides_calls=1 hooks_schedule=1 has_parts=1 all_tasks=1")

/* Comes before the call that it is about. @preempted is a part of @runnable. */
#define PARTS(task, time, duration, asleep, runnable, preempted, interrupted)		\
	LINE(task, 0, time, "kfi_parts: sleeping=" #asleep "000 runnable=" #runnable	\
	     "000 preempted=" #preempted "000 interrupted=" #interrupted		\
	     "000 duration=" #duration "000")

#define WAIT(task, time, since, asleep, runnable, rest)					\
	LINE(task, 0, time, "kfi_wait: since=" #since "000 sleeping=" #asleep		\
	     "000 runnable=" #runnable "000 " rest)

#define WAIT_LINE(task, time, since, asleep, runnable, agent, past, pid, comm)		\
	WAIT(task, time, since, asleep, runnable, "state=D woken_by=" agent " " past	\
	     " waker_cpu=0 waker_pid=" #pid " waker_comm=" comm)

#define NO_PAST	"waker_awake=0 waker_runnable=0 waker_slept=0"

#define WOKEN(task, time, since, asleep, runnable, pid, comm, where)			\
	WAIT_LINE(task, time, since, asleep, runnable, "task func=0x0 where=" where " device=-", \
		  NO_PAST, pid, comm)

#define TIMED_OUT(task, time, since, asleep)						\
	WAIT_LINE(task, time, since, asleep, 0, "timer func=process_timeout where=- device=-", \
		  NO_PAST, 0, "swapper/0")

#define DELAY_LINE(task, time, since, duration, reason, held, agent, pid, comm)		\
	LINE(task, 0, time, "kfi_delay: since=" #since "000 duration=" #duration	\
	     "000 reason=" reason " held=" #held "000 held_by=" agent			\
	     " holder_cpu=0 holder_pid=" #pid " holder_comm=" comm)

/*
 * A boot of 1 s, after 100 ms in start_kernel(). key_init waits for a prober, which waits
 * for a tester, and then for the CPU that hog has. disk_init sleeps until a timer, and
 * briefly many times. idler waits for work all along.
 */
static const char waiting_boot[] =
	RUN_START("<idle>-0", 1.000000, 1000000, "start_kernel")
	CALL("<idle>-0", 0, 1.100000, 100000, 100000, 0, "calibrate_delay <-start_kernel")
	CALL("tester-8", 0, 1.650000, 400000, 400000, 1, "powm <-self_test")
	CALL("tester-8", 0, 1.650000, 400000, 0, 0, "self_test <-kthread")
	WOKEN("prober-7", 1.650000, 1250000, 400000, 0, 8, "tester", "complete<self_test")
	PARTS("prober-7", 1.650000, 400000, 400000, 0, 0, 0)
	CALL("prober-7", 0, 1.650000, 400000, 400000, 1, "schedule <-probe_alg")
	PARTS("prober-7", 1.700000, 500000, 400000, 0, 0, 0)
	CALL("prober-7", 0, 1.700000, 500000, 100000, 0, "probe_alg <-kthread")
	CALL("hog-9", 0, 1.750000, 50000, 50000, 0, "crunch <-kthread")
	WOKEN("init-1", 1.750000, 1200000, 500000, 50000, 7, "prober", "complete<probe_alg")
	DELAY_LINE("init-1", 1.750000, 1700000, 50000, "woken", 40000, "task func=0x0", 9, "hog")
	PARTS("init-1", 1.750000, 550000, 500000, 50000, 0, 0)
	CALL("init-1", 0, 1.750000, 550000, 550000, 4, "schedule <-larval_wait")
	PARTS("init-1", 1.750000, 550000, 500000, 50000, 0, 0)
	CALL("init-1", 0, 1.750000, 550000, 0, 3, "larval_wait <-key_init")
	PARTS("init-1", 1.760000, 570000, 500000, 50000, 0, 0)
	CALL("init-1", 0, 1.760000, 570000, 20000, 2, "key_init <-do_one_initcall")
	PARTS("init-1", 1.760000, 570000, 500000, 50000, 0, 0)
	CALL("init-1", 0, 1.760000, 570000, 0, 1, "do_one_initcall <-kernel_init")
	TIMED_OUT("init-1", 1.900000, 1800000, 100000)
	PARTS("init-1", 1.900000, 100000, 100000, 0, 0, 0)
	CALL("init-1", 0, 1.900000, 100000, 100000, 3, "msleep <-disk_init")
	PARTS("init-1", 1.950000, 170000, 130000, 0, 0, 5000)
	CALL("init-1", 0, 1.950000, 170000, 70000, 2, "disk_init <-do_one_initcall")
	PARTS("init-1", 1.950000, 170000, 130000, 0, 0, 5000)
	CALL("init-1", 0, 1.950000, 170000, 0, 1, "do_one_initcall <-kernel_init")
	TIMED_OUT("idler-5", 1.990000, 1110000, 880000)
	PARTS("idler-5", 1.990000, 880000, 880000, 0, 0, 0)
	CALL("idler-5", 0, 1.990000, 880000, 880000, 0, "schedule <-worker_thread")
	PARTS("init-1", 2.000000, 900000, 630000, 50000, 0, 5000)
	CALL("init-1", 0, 2.000000, 900000, 160000, 0, "kernel_init <-a")
	LINE("kworker-4", 0, 2.100000,
	     "kfi_stop: run=1 block=1 started_at=1000000000 stopped_at=2000000000 stopped_by=to_userspace");

#endif
