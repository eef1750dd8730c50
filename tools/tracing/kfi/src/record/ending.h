/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_ENDING_H
#define KFI_ENDING_H

#include <signal.h>
#include <sys/types.h>

#include "util/base.h"

/**
 * struct ending - what ends a recording
 * @fd: becomes readable when that may have happened
 * @signal_fd: the signals among its causes
 * @old_mask: the blocked signals that the program began with
 * @command: the command that was started, or NULL
 * @command_pid: its process
 * @processes: those of ending_add_process() that may still be running
 */
struct ending {
	int		fd;
	int		signal_fd;
	sigset_t	old_mask;
	const char	*command;
	pid_t		command_pid;
	unsigned int	processes;
};

void ending_init(struct ending *ending);
void ending_add_process(struct ending *ending, int fd);
void ending_adopt(struct ending *ending, const char *name, pid_t pid);
bool ending_wait(struct ending *ending, int timeout_ms);
bool ending_settle(struct ending *ending);
void ending_allow_signals(struct ending *ending);

#endif
