/* SPDX-License-Identifier: GPL-2.0 */
/* Skipping the prefixes that a terminal, the kernel and a logger put before a line */
#ifndef KFI_LINES_PREFIX_H
#define KFI_LINES_PREFIX_H

#include "util/util.h"

/**
 * struct message - what the prefix of a line says about it
 * @is_message: the line is one of the kernel's messages
 * @has_time: @time is known
 * @time: the kernel's timestamp
 * @pid: the task that printed it, or 0 if that is not known
 * @newline: the escape that stands for a newline inside the message, or NULL
 */
struct message {
	bool		is_message;
	bool		has_time;
	uint64_t	time;
	int		pid;
	const char	*newline;
};

/* Each returns what follows the prefix, or @text if there is none. */
const char *skip_wall_clock(const char *text);
const char *skip_printk_time(const char *text, struct message *message);
const char *skip_message_prefix(const char *text, struct message *message);

char *find_printk_time(const char *text);

#endif
