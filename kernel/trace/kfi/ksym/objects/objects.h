/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks that tell a watch when objects come and go. Other directories include this.
 * All of these need ksym_lock, and do nothing for a watch on a fixed address.
 */
#ifndef _KFI_KSYM_OBJECTS_H
#define _KFI_KSYM_OBJECTS_H

#include "../hit/hit.h"

/* probes.c */
enum kfi_error ksym_objects_attach(struct ksym_watch *watch);
void ksym_objects_detach(struct ksym_watch *watch);

/* Any context. Have the watch's probes stopped firing, because ftrace was switched off? */
bool ksym_objects_are_cut_off(const struct ksym_watch *watch);

/* frees.c, for probes.c */
enum kfi_error ksym_frees_attach(struct ksym_watch *watch);
void ksym_frees_detach(struct ksym_watch *watch);

#endif /* _KFI_KSYM_OBJECTS_H */
