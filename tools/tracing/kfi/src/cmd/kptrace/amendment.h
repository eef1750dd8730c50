/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_AMENDMENT_H
#define KFI_KPTRACE_AMENDMENT_H

#include "cmd/kptrace/options.h"
#include "symbols/process.h"

char *kptrace_amendment(const struct kptrace_options *options, const struct functions *functions);

#endif
