/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KSYM_CHANGE_H
#define _KFI_KSYM_CHANGE_H

#include "../lexer.h"

enum kfi_error ksym_change_watches(struct kfi_lexer *lex);

#endif /* _KFI_KSYM_CHANGE_H */
