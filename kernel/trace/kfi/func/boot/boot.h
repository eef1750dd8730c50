/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of this directory share. Linux calls them through <linux/kfi.h>. */
#ifndef _KFI_FUNC_BOOT_H
#define _KFI_FUNC_BOOT_H

#include "../../ftrace_hooks.h"
#include "../instance/instance.h"

struct xbc_node;

/**
 * struct kfi_boot_run - what the boot asks of one instance
 * @tr: the instance
 * @source: where the text is from, for messages
 * @text: the config; it need not end with a NUL
 * @len: its length
 * @node: the instance's settings in bootconfig, or NULL
 */
struct kfi_boot_run {
	struct trace_array	*tr;
	const char		*source;
	const char		*text;
	size_t			len;
	struct xbc_node		*node;
};

extern const char kfi_static_conf[], kfi_static_conf_end[];

void __init kfi_start_boot_run(const struct kfi_boot_run *run);

#endif /* _KFI_FUNC_BOOT_H */
