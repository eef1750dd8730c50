/* SPDX-License-Identifier: GPL-2.0 */
/* kptrace's files in tracefs. There is only one config, so only the top level has them. */
#ifndef _KFI_KPTRACE_FILES_H
#define _KFI_KPTRACE_FILES_H

int kptrace_create_files(void);

#endif /* _KFI_KPTRACE_FILES_H */
