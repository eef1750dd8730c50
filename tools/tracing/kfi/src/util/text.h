/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing numbers, sizes, times and "key: value" lines */
#ifndef KFI_TEXT_H
#define KFI_TEXT_H

#include "util/base.h"

const char *parse_digits(const char *text, uint64_t *value);
bool parse_number(const char *text, uint64_t min, uint64_t max, uint64_t *value);
bool parse_size_kb(const char *text, uint64_t *kb);
const char *scan_decimal(const char *text, uint64_t unit, uint64_t *value);
bool parse_time(const char *text, uint64_t bare_unit, uint64_t *ns);

const char *skip_prefix(const char *text, const char *prefix);
char *next_value(const char **text, const char *key);
char *value_of(const char *text, const char *key);
uint64_t count_of(const char *text, const char *key);

#endif
