/* SPDX-License-Identifier: GPL-2.0 */
/* A traced process that is not our child */
#ifndef KFI_RECORD_PROCESS_H
#define KFI_RECORD_PROCESS_H

#include <sys/types.h>

#include "util/base.h"

/**
 * struct process - a process that was given by its id
 * @pid: that
 * @name: for messages
 * @fd: becomes readable when it has exited
 * @samples: the ring of a perf event that sees its exit, or NULL
 */
struct process {
	pid_t	pid;
	char	*name;
	int	fd;
	void	*samples;
};

int open_process(pid_t pid);
void process_open(struct process *process, pid_t pid);
void process_watch_exit(struct process *process);
bool process_tell_end(const struct process *process);
bool tell_status(const char *name, int status);

#endif
