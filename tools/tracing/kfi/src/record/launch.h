/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_LAUNCH_H
#define KFI_LAUNCH_H

#include <signal.h>
#include <sys/types.h>

#include "util/base.h"

struct gate;

/**
 * struct launch - a command that has its process, and waits to be executed
 * @name: as the user gave it
 * @pid: the process
 * @gate: memory that is shared with it
 */
struct launch {
	const char	*name;
	pid_t		pid;
	struct gate	*gate;
};

char *find_program(const char *name);

void launch_hold(struct launch *launch, char **command, const sigset_t *mask);
void launch_release(const struct launch *launch);
int launch_error(const struct launch *launch);

#endif
