/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KSYM_TRACER_H
#define _KFI_KSYM_TRACER_H

#include "../../trace.h"

#define KSYM_TRACER_NAME "ksym_tracer"

/* filter.c */
int ksym_open(struct file *file, int (*show)(struct seq_file *m, void *unused));
int ksym_release(struct inode *inode, struct file *file);
void ksym_create_filter_file(struct trace_array *tr, struct dentry *parent);

/* stat.c */
int ksym_create_stat_file(void);
void ksym_create_instance_stat_file(struct trace_array *tr, struct dentry *parent);

/* boot.c */
void ksym_set_boot_watches(void);

#endif /* _KFI_KSYM_TRACER_H */
