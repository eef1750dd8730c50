/* SPDX-License-Identifier: GPL-2.0 */
/* Macros for writing small traces as text, and a sample trace that many tests share */
#ifndef KFI_SAMPLE_H
#define KFI_SAMPLE_H

/* A line of tracefs. TIME is in seconds, the others are in microseconds. */
#define LINE(task, cpu, time, body)	"  " task " [00" #cpu "] ..... " #time ": " body "\n"
#define CALL(task, cpu, time, duration, self, depth, names)				\
	LINE(task, cpu, time, #duration ".000 " #self ".000 " #depth " |  " names)

/*
 * sh reads, is interrupted, waits for the disk and wakes on another CPU.
 * cc recurses, a CPU idles, and dd is still asleep at the stop.
 */
#define SAMPLE_READ									\
	CALL("sh-10", 0, 10.000300, 200, 200, 3, "copy <-fill")				\
	CALL("sh-10", 0, 10.000700, 300, 300, 3, "copy <-fill")				\
	"  sh-10 [000] d.h.. 10.000850: 50.000 50.000 3 |  tick <-irq_entry\n"		\
	CALL("sh-10", 0, 10.000900, 850, 300, 2, "fill <-vfs_read")			\
	CALL("sh-10", 1, 10.006000, 5000, 5000, 3, "schedule <-wait_disk")		\
	CALL("sh-10", 1, 10.006010, 5020, 20, 2, "wait_disk <-vfs_read")		\
	CALL("sh-10", 1, 10.006100, 6080, 210, 1, "vfs_read <-x64_sys_call")		\
	CALL("sh-10", 1, 10.006110, 6100, 20, 0, "x64_sys_call <-do_syscall_64")

static const char sample[] =
	LINE("sh-10", 0, 10.000000, "kfi_start: run=1 started_at=10000000000 hooks_schedule=1")
	SAMPLE_READ
	LINE("cc-20", 0, 10.006800, "kfi_start: run=2 started_at=10006800000 hooks_schedule=1")
	CALL("cc-20", 0, 10.007100, 100, 100, 2, "walk <-walk")
	CALL("cc-20", 0, 10.007200, 250, 150, 1, "walk <-walk")
	CALL("cc-20", 0, 10.007300, 400, 150, 0, "walk <-lookup")
	CALL("cc-20", 0, 10.008000, 600, 600, 0, "copy <-lookup")
	CALL("<idle>-0", 1, 10.020000, 13000, 13000, 0, "do_idle <-cpu_startup_entry")
	CALL("dd-30", 0, 10.030000, 29000, 29000, 1, "schedule <-pipe_read (unfinished)")
	CALL("dd-30", 0, 10.030000, 29500, 500, 0, "pipe_read <-vfs_read (unfinished)");

/* The first line of a report on the sample */
#define SUMMARY	"# 15 calls in 30.000 ms, from 10.000000\n"

#endif
