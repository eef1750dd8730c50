/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_H
#define KFI_KPTRACE_H

int kptrace_main(int argc, char **argv);

#endif
