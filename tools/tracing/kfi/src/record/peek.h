/* SPDX-License-Identifier: GPL-2.0 */
/* Saving the pages of a buffer without taking them out of it */
#ifndef KFI_PEEK_H
#define KFI_PEEK_H

#include "record/instance.h"
#include "record/parts.h"

struct peek;

struct peek *peek_open(struct instance *instance, const struct parts *parts);
uint64_t peek_pages(const struct peek *peek);
bool peek_save(struct peek *peek, uint64_t pages, uint64_t *records);
void peek_close(struct peek *peek, bool consume);

#endif
