/* SPDX-License-Identifier: GPL-2.0 */
/* The processes of a recording, and the signals and exits that end it */
#ifndef KFI_RECORD_TASKS_H
#define KFI_RECORD_TASKS_H

#include <signal.h>
#include <sys/types.h>

#include "util/util.h"

struct gate;

/**
 * struct launch - a command whose process exists, and waits to call execve()
 * @name: the command as the user gave it
 * @pid: its process
 * @gate: memory that is shared with that process
 */
struct launch {
	const char	*name;
	pid_t		pid;
	struct gate	*gate;
};

/**
 * struct process - a running process that the user named by its id
 * @pid: the id
 * @name: what messages call the process
 * @fd: a pidfd, which becomes readable when the process has exited
 * @samples: the ring buffer of a perf event that samples its exit status, or NULL
 */
struct process {
	pid_t	pid;
	char	*name;
	int	fd;
	void	*samples;
};

/**
 * struct ending - the events that end a recording
 * @fd: an epoll descriptor, which becomes readable when one may have happened
 * @signal_fd: the signalfd in that epoll set
 * @old_mask: the signal mask that the program started with
 * @command: the name of the command that was started, or NULL
 * @command_pid: the process of that command
 * @processes: how many processes of ending_add_process() may still be running
 */
struct ending {
	int		fd;
	int		signal_fd;
	sigset_t	old_mask;
	const char	*command;
	pid_t		command_pid;
	unsigned int	processes;
};

/* launch.c */
char *find_program(const char *name);
void launch_hold(struct launch *launch, char **command, const sigset_t *mask);
void launch_release(const struct launch *launch);
int launch_error(const struct launch *launch);
bool launch_has_exited(const struct launch *launch);

/* process.c */
int open_pidfd(pid_t pid);
void process_open(struct process *process, pid_t pid);
void process_watch_exit(struct process *process);
bool process_report_exit(const struct process *process);
bool report_wait_status(const char *name, int status);

/* ending.c */
void ending_init(struct ending *ending);
void ending_add_process(struct ending *ending, int fd);
void ending_add_command(struct ending *ending, const char *name, pid_t pid);
bool ending_wait(struct ending *ending, int timeout_ms);
bool ending_stop_command(struct ending *ending);
void ending_allow_signals(struct ending *ending);

#endif
