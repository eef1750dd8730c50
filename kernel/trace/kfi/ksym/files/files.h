/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's text in tracefs: its files, and its records. Other directories include this. */
#ifndef _KFI_KSYM_FILES_H
#define _KFI_KSYM_FILES_H

#include "../watches/watches.h"

#define KSYM_FILTER_NAME "ksym_trace_filter"

extern const struct kfi_file ksym_filter_file;
extern const struct kfi_file ksym_stat_file;

/* output.c */
int ksym_register_printers(void);
void ksym_print_header(struct seq_file *m);
void ksym_name_for_reader(char text[KSYM_RECORD_NAME_SIZE], const char *name, unsigned long address,
			  const struct cred *reader);

#endif /* _KFI_KSYM_FILES_H */
