/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the text reader share; private to this directory */
#ifndef KFI_TEXT_PRIVATE_H
#define KFI_TEXT_PRIVATE_H

#include "read/text/formats/formats.h"
#include "read/text/text.h"

/* These prepare a log when it is opened. */
void convert_utf16(struct trace *trace);
const struct syntax *text_detect(const struct trace *trace);
void text_repair(struct trace *trace);
void sort_pstore_parts(struct trace *trace);
void find_repeats(struct trace *trace);

/* detect.c */
const struct syntax *syntax_of_line(const char *line);

/* prescan.c */
bool text_has_changes(const struct trace *trace);

/* headers.c */
void lose_records(struct text *text, const char *instance, int cpu, uint64_t count);
void take_other_line(struct text *text, const char *line);
void end_dump(struct text *text);

#endif
