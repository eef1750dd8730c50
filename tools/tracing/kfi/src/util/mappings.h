/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_MAPPINGS_H
#define KFI_MAPPINGS_H

char *list_mappings(void);
void unmap_file_of(const char *mappings, const void *address);

#endif
