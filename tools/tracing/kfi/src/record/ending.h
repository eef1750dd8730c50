/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_ENDING_H
#define KFI_ENDING_H

#include <signal.h>
#include <sys/types.h>

#include "util/base.h"

/**
 * struct ending - what ends a recording
 * @fd: becomes readable when that happens
 * @signal_fd: the signals among its causes
 * @old_mask: the blocked signals that the program began with
 * @command: the command that was started, or NULL
 * @command_pid: its process
 */
struct ending {
	int		fd;
	int		signal_fd;
	sigset_t	old_mask;
	const char	*command;
	pid_t		command_pid;
};

int open_process(pid_t pid);

void ending_init(struct ending *ending);
void ending_add(struct ending *ending, int fd);
void ending_run(struct ending *ending, char **command);
void ending_adopt(struct ending *ending, const char *name, pid_t pid);
bool ending_wait(struct ending *ending, int timeout_ms);
void ending_settle(struct ending *ending);
void ending_allow_signals(struct ending *ending);

#endif
