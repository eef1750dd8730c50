/* SPDX-License-Identifier: GPL-2.0 */
/* The calls from ftrace and the event code into KFI. Each has a stub for when its part is off. */
#ifndef _KFI_FTRACE_HOOKS_H
#define _KFI_FTRACE_HOOKS_H

#include <linux/string.h>
#include <linux/types.h>

struct dentry;
struct ftrace_ops;
struct task_struct;
struct trace_array;
struct trace_event_file;

#ifdef CONFIG_KFI
void kfi_event_matched(const char *name, const char *word, const char *system);
void kfi_event_match_done(void);
int kfi_event_enabled_again(struct trace_event_file *file);
void kfi_event_command_freeing(bool freeing);
#else
static inline void kfi_event_matched(const char *name, const char *word, const char *system) { }
static inline void kfi_event_match_done(void) { }
static inline int kfi_event_enabled_again(struct trace_event_file *file) { return 0; }
static inline void kfi_event_command_freeing(bool freeing) { }
#endif

/* Tools stop reading saved_cmdlines at a name that is blank or has a newline; avoid both. */
static inline void kfi_fix_comm(char *comm)
{
	if (!IS_ENABLED(CONFIG_KFI))
		return;
	strreplace(comm, '\n', '?');
	if (!*skip_spaces(comm))
		memcpy(comm, "<...>", sizeof("<...>"));
}

#ifdef CONFIG_KFI_FUNCTION
void kfi_create_files(struct trace_array *tr, struct dentry *parent);
void kfi_remove_instance(struct trace_array *tr);
void kfi_ftrace_settings_changed(struct trace_array *tr);
void kfi_ftrace_switched(void);
void kfi_pid_filters_changed(void);
void kfi_tracing_off_coming(struct trace_array *tr);
void kfi_tracing_on_written(struct trace_array *tr, bool switched_on);
void kfi_buffer_freezing(struct trace_array *tr);
void kfi_dump_coming(struct trace_array *tr);
bool kfi_wants_init_names(void);

/* This is in ftrace.c. */
int ftrace_set_notrace_ips(struct ftrace_ops *ops, unsigned long *ips, unsigned int cnt);
#else
static inline void kfi_create_files(struct trace_array *tr, struct dentry *parent) { }
static inline void kfi_remove_instance(struct trace_array *tr) { }
static inline void kfi_ftrace_settings_changed(struct trace_array *tr) { }
static inline void kfi_ftrace_switched(void) { }
static inline void kfi_pid_filters_changed(void) { }
static inline void kfi_tracing_off_coming(struct trace_array *tr) { }
static inline void kfi_tracing_on_written(struct trace_array *tr, bool switched_on) { }
static inline void kfi_buffer_freezing(struct trace_array *tr) { }
static inline void kfi_dump_coming(struct trace_array *tr) { }
static inline bool kfi_wants_init_names(void) { return false; }
#endif

#ifdef CONFIG_KFI_ARGS
void kfi_task_has_new_stack(struct task_struct *task);
void kfi_task_loses_stack(struct task_struct *task);
#else
static inline void kfi_task_has_new_stack(struct task_struct *task) { }
static inline void kfi_task_loses_stack(struct task_struct *task) { }
#endif

#ifdef CONFIG_KFI_BOOT
bool kfi_has_boot_run(const struct trace_array *tr);
bool kfi_refuses_tracer(const struct trace_array *tr, const char *name);

/* These two are in trace.c. */
unsigned long trace_boot_buffer_size(void);
void trace_boot_apply_options(void);
#else
static inline bool kfi_has_boot_run(const struct trace_array *tr) { return false; }
static inline bool kfi_refuses_tracer(const struct trace_array *tr, const char *name)
{
	return false;
}
#endif

#ifdef CONFIG_KFI_KSYM
void ksym_create_instance_files(struct trace_array *tr, struct dentry *parent);
void ksym_remove_instance(struct trace_array *tr);
void ksym_buffer_freezing(struct trace_array *tr);
bool ksym_has_boot_watch(void);
#else
static inline void ksym_create_instance_files(struct trace_array *tr, struct dentry *parent) { }
static inline void ksym_remove_instance(struct trace_array *tr) { }
static inline void ksym_buffer_freezing(struct trace_array *tr) { }
static inline bool ksym_has_boot_watch(void) { return false; }
#endif

#ifdef CONFIG_KFI_KPTRACE
void kptrace_remove_instance(struct trace_array *tr);
void kptrace_buffer_freezing(struct trace_array *tr);
void kptrace_ftrace_switched(void);
#else
static inline void kptrace_remove_instance(struct trace_array *tr) { }
static inline void kptrace_buffer_freezing(struct trace_array *tr) { }
static inline void kptrace_ftrace_switched(void) { }
#endif

#endif /* _KFI_FTRACE_HOOKS_H */
