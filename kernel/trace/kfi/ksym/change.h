/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KSYM_CHANGE_H
#define _KFI_KSYM_CHANGE_H

#include "../text/lexer.h"

struct trace_array;

enum kfi_error ksym_change_watches(struct trace_array *tr, struct kfi_lexer *lex);

#endif /* _KFI_KSYM_CHANGE_H */
