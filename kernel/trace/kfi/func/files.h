/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of the files in an instance's kfi folder. These need kfi_lock. */
#ifndef _KFI_FUNC_FILES_H
#define _KFI_FUNC_FILES_H

#include "instance.h"

struct seq_file;

enum kfi_error kfi_control(struct kfi_instance *kfi, const char *command);
int kfi_show_status(struct seq_file *m, struct kfi_instance *kfi);
int kfi_show_stats(struct seq_file *m, struct kfi_instance *kfi);

#endif /* _KFI_FUNC_FILES_H */
