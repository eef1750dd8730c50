/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KSYM_TRACER_H
#define _KFI_KSYM_TRACER_H

#define KSYM_TRACER_NAME "ksym_tracer"

void ksym_create_filter_file(void);
int ksym_create_stat_file(void);
void ksym_set_boot_watches(void);

#endif /* _KFI_KSYM_TRACER_H */
