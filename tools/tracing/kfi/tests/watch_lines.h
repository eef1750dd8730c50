/* SPDX-License-Identifier: GPL-2.0 */
/* Macros for writing the records of watches as tracefs prints them */
#ifndef KFI_WATCH_LINES_H
#define KFI_WATCH_LINES_H

#include "tests/sample.h"

#define IRQ_LINE(task, cpu, time, body)	"  " task " [00" #cpu "] d.h1. " #time ": " body "\n"
#define AT(function)			" => " #function "\n"
#define STACK(task, cpu, time, frames)	"" LINE(task, cpu, time, "<stack trace>") frames
#define LABEL(word)			"# kfi_label:" word "\n"
#define NO_OTHERS			" busy=0 skipped=0 refused=0 missed=0"

#endif
