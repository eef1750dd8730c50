/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracers' config languages have in common: a lexer, numbers and times,
 * names of functions, error messages, and a tracefs file that holds a config.
 * Other directories include only this header.
 */
#ifndef _KFI_TEXT_H
#define _KFI_TEXT_H

#include "config_file.h"
#include "errors.h"
#include "lexer.h"
#include "operands.h"
#include "symbols.h"
#include "syscalls.h"

#endif /* _KFI_TEXT_H */
