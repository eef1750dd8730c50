// SPDX-License-Identifier: GPL-2.0
/*
 * Following a process that is not our child, and finding out how it ended.
 *
 * Only the parent can wait for the exit status, and /proc shows it only until
 * the parent has done so. As a fallback, a perf kprobe event samples the
 * argument of do_exit(). perf limits the probe to that process, and removes it
 * when we exit.
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/tasks/tasks.h"

/* The bit in perf's mask for the register of a function's first argument */
#if defined(__x86_64__)
#define FIRST_ARGUMENT	0x20
#elif defined(__aarch64__) || defined(__arm__)
#define FIRST_ARGUMENT	0x1
#else
#define FIRST_ARGUMENT	0
#endif

/**
 * struct exit_sample - perf's sample for the kprobe on do_exit()
 * @header: the header of every perf record
 * @abi: the ABI of the sampled registers
 * @status: the first argument, which is the status as wait() returns it
 */
struct exit_sample {
	struct perf_event_header	header;
	uint64_t			abi;
	uint64_t			status;
};

/* Returns a descriptor that becomes readable when the process exits. */
int open_pidfd(pid_t pid)
{
	int fd = (int)syscall(SYS_pidfd_open, pid, 0);

	if (fd >= 0)
		return fd;
	if (errno == ESRCH)
		die("there is no process %d", pid);
	if (errno == EINVAL || errno == ENOENT)
		die("%d is a thread; give the id of its process", pid);
	die("cannot follow process %d: %m", pid);
}

void process_open(struct process *process, pid_t pid)
{
	char *path __free(free) = format("/proc/%d/comm", pid);
	char *comm __free(free) = read_file(path, SIZE_MAX, NULL);

	for (char *at = comm; at && *at; at++) {
		if ((unsigned char)*at < ' ')
			*at = at[1] ? '?' : '\0';
	}
	*process = (struct process){
		pid, format("process %d (%s)", pid, comm ?: "?"), open_pidfd(pid), NULL
	};
}

static long number_in(const char *path, long otherwise)
{
	char *text __free(free) = read_file(path, SIZE_MAX, NULL);

	return text ? strtol(text, NULL, 10) : otherwise;
}

/* Set the kprobe on do_exit(). If the kernel cannot do that, this does nothing. */
void process_watch_exit(struct process *process)
{
	const long type = number_in("/sys/bus/event_source/devices/kprobe/type", -1);
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.kprobe_func = (uintptr_t)"do_exit",
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_REGS_INTR,
		.sample_regs_intr = FIRST_ARGUMENT,
	};
	void *samples;
	int fd;

	/* A kprobe on a function's entry needs ftrace to be enabled. */
	if (type < 0 || !FIRST_ARGUMENT || !number_in("/proc/sys/kernel/ftrace_enabled", 1))
		return;
	fd = (int)syscall(SYS_perf_event_open, &attr, process->pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return;

	/* The mapping keeps the event alive after its descriptor is closed. */
	samples = mmap(NULL, 2UL * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	process->samples = samples == MAP_FAILED ? NULL : samples;
	close(fd);
}

static int sampled_status(const struct process *process)
{
	const struct perf_event_mmap_page *ring = process->samples;
	const struct exit_sample *sample;

	if (!ring || __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE) < sizeof(*sample))
		return -1;
	sample = (const void *)((const char *)ring + getpagesize());
	return sample->header.type == PERF_RECORD_SAMPLE ? (int)(sample->status & 0xffff) : -1;
}

/* Returns the exit status of a zombie, which is the last field of /proc/PID/stat, or -1. */
static int zombie_status(const struct process *process)
{
	char *path __free(free) = format("/proc/%d/stat", process->pid);
	char *stat __free(free) = read_file(path, SIZE_MAX, NULL);
	const char *after_name = stat ? strrchr(stat, ')') : NULL;

	if (!after_name || strncmp(after_name, ") Z ", 4) != 0)
		return -1;
	return (int)strtol(strrchr(stat, ' '), NULL, 10);
}

/* Warn unless @status, as from wait(), means success. Returns whether a signal killed it. */
bool report_wait_status(const char *name, int status)
{
	if (WIFSIGNALED(status))
		warning("%s was killed: %s", name, strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status))
		warning("%s exited with status %d", name, WEXITSTATUS(status));
	return WIFSIGNALED(status);
}

/* If the process has exited, report how. Returns whether a signal killed it. */
bool process_report_exit(const struct process *process)
{
	struct pollfd exited = { process->fd, POLLIN, 0 };
	int status;

	if (poll(&exited, 1, 0) <= 0)
		return false;
	status = zombie_status(process);
	if (status < 0)
		status = sampled_status(process);
	if (status >= 0)
		return report_wait_status(process->name, status);
	say("%s has ended, with a status that only its parent knows", process->name);
	return false;
}
