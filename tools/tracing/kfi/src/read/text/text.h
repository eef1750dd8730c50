/* SPDX-License-Identifier: GPL-2.0 */
/* The reader of logs in text. Other directories include only this header. */
#ifndef KFI_TEXT_READER_H
#define KFI_TEXT_READER_H

#include "read/emit/emit.h"

extern const struct reader text_reader;

#endif
