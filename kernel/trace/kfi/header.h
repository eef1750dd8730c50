/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_HEADER_H
#define _KFI_HEADER_H

#include <linux/types.h>

struct seq_file;

bool kfi_print_common_header(struct seq_file *m, const char *remark);

#endif /* _KFI_HEADER_H */
