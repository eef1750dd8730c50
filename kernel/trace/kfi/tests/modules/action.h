/* SPDX-License-Identifier: GPL-2.0 */
/* The "run" file of the modules that ksym_tracer is tested on: "ACTION [NUMBER [NUMBER]]" */
#ifndef _KFI_TESTS_ACTION_H
#define _KFI_TESTS_ACTION_H

#include <linux/err.h>
#include <linux/uaccess.h>

/**
 * struct action - a command
 * @name: its word
 * @call: does it, and returns 0 or an errno
 * @a_max: the highest value of its first number
 */
struct action {
	const char	*name;
	int		(*call)(u64 a, u64 b);
	u64		a_max;
};

/* Returns the action that a write names, or an error pointer. A number that is left out is 0. */
static inline const struct action *read_action(const char __user *buf, size_t count,
					       const struct action *actions, size_t nr, u64 *a,
					       u64 *b)
{
	char line[64] = "", name[16];

	*a = 0;
	*b = 0;
	if (count >= sizeof(line))
		return ERR_PTR(-EINVAL);
	if (copy_from_user(line, buf, count))
		return ERR_PTR(-EFAULT);
	if (sscanf(line, "%15s %llu %llu", name, a, b) < 1)
		return ERR_PTR(-EINVAL);

	for (size_t i = 0; i < nr; i++) {
		if (!strcmp(name, actions[i].name))
			return *a > actions[i].a_max ? ERR_PTR(-ERANGE) : &actions[i];
	}
	return ERR_PTR(-EINVAL);
}

#endif /* _KFI_TESTS_ACTION_H */
