/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_KPTRACE_PEGS_H
#define _KFI_KPTRACE_PEGS_H

struct kptrace_pegs;
struct seq_file;

struct kptrace_pegs *kptrace_pegs_new(void);
void kptrace_pegs_free(struct kptrace_pegs *pegs);
int kptrace_pegs_show(struct seq_file *m, const struct kptrace_pegs *pegs);

/* Any context, with preemption off. A peg is 0 if there was no room for its name. */
unsigned int kptrace_pegs_find(struct kptrace_pegs *pegs, const char *name);
void kptrace_pegs_hit(struct kptrace_pegs *pegs, unsigned int peg);

#endif /* _KFI_KPTRACE_PEGS_H */
