/* SPDX-License-Identifier: GPL-2.0 */
/* What the tracing core tells the KFI tracers */
#ifndef _KFI_FTRACE_HOOKS_H
#define _KFI_FTRACE_HOOKS_H

struct dentry;
struct trace_array;

#ifdef CONFIG_KFI_FUNCTION
void kfi_create_files(struct trace_array *tr, struct dentry *parent);
void kfi_remove_instance(struct trace_array *tr);
void kfi_ftrace_settings_changed(struct trace_array *tr);
#else
static inline void kfi_create_files(struct trace_array *tr, struct dentry *parent) { }
static inline void kfi_remove_instance(struct trace_array *tr) { }
static inline void kfi_ftrace_settings_changed(struct trace_array *tr) { }
#endif

#endif /* _KFI_FTRACE_HOOKS_H */
