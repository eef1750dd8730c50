// SPDX-License-Identifier: GPL-2.0
/*
 * A traced process that is not our child, and how it ended.
 *
 * Only its parent gets its status, and /proc has that only until then. So a
 * kprobe, which perf keeps to this process and removes when we exit, samples the
 * argument of its do_exit().
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/process.h"
#include "util/file.h"

/* The bit in perf's mask for the register of a function's first argument */
#if defined(__x86_64__)
#define FIRST_ARGUMENT	0x20
#elif defined(__aarch64__) || defined(__arm__)
#define FIRST_ARGUMENT	0x1
#else
#define FIRST_ARGUMENT	0
#endif

/**
 * struct exit_sample - the record of that kprobe
 * @header: of any record
 * @abi: that of the registers
 * @status: as wait() gives it
 */
struct exit_sample {
	struct perf_event_header	header;
	uint64_t			abi;
	uint64_t			status;
};

/* Returns a descriptor that becomes readable when the process exits. */
int open_process(pid_t pid)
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
		pid, format("process %d (%s)", pid, comm ?: "?"), open_process(pid), NULL
	};
}

static long number_in(const char *path, long otherwise)
{
	char *text __free(free) = read_file(path, SIZE_MAX, NULL);

	return text ? strtol(text, NULL, 10) : otherwise;
}

/* It is no error if the kernel cannot. */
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

	/* The probe would go through ftrace. */
	if (type < 0 || !FIRST_ARGUMENT || !number_in("/proc/sys/kernel/ftrace_enabled", 1))
		return;
	fd = (int)syscall(SYS_perf_event_open, &attr, process->pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		return;

	/* The mapping keeps the event. */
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

/* The last field of a process that its parent has not yet waited for */
static int zombie_status(const struct process *process)
{
	char *path __free(free) = format("/proc/%d/stat", process->pid);
	char *stat __free(free) = read_file(path, SIZE_MAX, NULL);
	const char *after_name = stat ? strrchr(stat, ')') : NULL;

	if (!after_name || strncmp(after_name, ") Z ", 4) != 0)
		return -1;
	return (int)strtol(strrchr(stat, ' '), NULL, 10);
}

/* Warn unless the @status, as from wait(), is success. Returns whether a signal ended it. */
bool tell_status(const char *name, int status)
{
	if (WIFSIGNALED(status))
		warning("%s was killed: %s", name, strsignal(WTERMSIG(status)));
	else if (WEXITSTATUS(status))
		warning("%s exited with status %d", name, WEXITSTATUS(status));
	return WIFSIGNALED(status);
}

/* The same, if the process has ended */
bool process_tell_end(const struct process *process)
{
	struct pollfd exited = { process->fd, POLLIN, 0 };
	int status;

	if (poll(&exited, 1, 0) <= 0)
		return false;
	status = zombie_status(process);
	if (status < 0)
		status = sampled_status(process);
	if (status >= 0)
		return tell_status(process->name, status);
	say("%s has ended, with a status that only its parent knows", process->name);
	return false;
}
