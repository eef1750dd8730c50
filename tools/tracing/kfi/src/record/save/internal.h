/* SPDX-License-Identifier: GPL-2.0 */
/* The helpers of save.c, which other directories do not call */
#ifndef KFI_RECORD_SAVE_INTERNAL_H
#define KFI_RECORD_SAVE_INTERNAL_H

#include "record/save/save.h"

/* drain.c */
struct drain *drain_open(struct instance *instance, const struct parts *parts);
bool drain_round(struct drain *drain, int wake_fd, int timeout_ms, uint64_t margin);
bool drain_rest(struct drain *drain, uint64_t margin);
void drain_close(struct drain *drain);

/* peek.c */
struct peek *peek_open(struct instance *instance, const struct parts *parts);
uint64_t peek_pages(const struct peek *peek);
bool peek_save(struct peek *peek, uint64_t pages, uint64_t *records);
void peek_close(struct peek *peek, bool consume);

/* formats.c, kallsyms.c, labels.c, prototypes.c and trim.c */
struct bytes event_formats(struct tracefs_instance *instance, const char *events);
char *kallsyms_text(struct tracefs_instance *instance);
char *with_labels(const struct labels *labels, const char *symbols);
char *with_prototypes(const struct save *save, char *symbols);
char *trim_symbols(const char *symbols, const struct parts *parts);

#endif
