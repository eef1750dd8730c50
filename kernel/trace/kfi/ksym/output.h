/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KSYM_OUTPUT_H
#define _KFI_KSYM_OUTPUT_H

#include "watch.h"

int ksym_register_printers(void);
void ksym_print_header(struct seq_file *m);
void ksym_name_for_reader(char text[KSYM_RECORD_NAME_SIZE], const char *name, unsigned long address,
			  const struct cred *reader);

#endif /* _KFI_KSYM_OUTPUT_H */
