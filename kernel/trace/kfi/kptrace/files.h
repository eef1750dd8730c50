/* SPDX-License-Identifier: GPL-2.0 */
/* The files in tracefs. There is one config, so they are at the top level only. */
#ifndef _KFI_KPTRACE_FILES_H
#define _KFI_KPTRACE_FILES_H

#include <linux/fs.h>

struct kptrace_plan;
struct seq_file;

int kptrace_create_files(void);

/* config_file.c */
extern const struct file_operations kptrace_config_fops;

/* control.c */
extern const struct file_operations kptrace_control_fops, kptrace_print_fops;

/* Under kptrace_lock: points.c, stat.c and status.c */
int kptrace_show_points(struct seq_file *m, const struct kptrace_plan *plan);
int kptrace_show_stat(struct seq_file *m, const struct kptrace_plan *plan);
int kptrace_show_status(struct seq_file *m, const struct kptrace_plan *plan);

#endif /* _KFI_KPTRACE_FILES_H */
