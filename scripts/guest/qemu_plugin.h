/* SPDX-License-Identifier: GPL-2.0 */
/* The part of QEMU's interface for plugins that stores.c needs. Debian 12 has no header for it. */
#ifndef QEMU_PLUGIN_H
#define QEMU_PLUGIN_H

#include <linux/types.h>
#include <stdbool.h>
#include <stddef.h>

struct qemu_plugin_tb;
struct qemu_plugin_insn;
typedef void store_fn(unsigned int cpu, __u32 info, __u64 address, void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
struct qemu_plugin_insn *qemu_plugin_tb_get_insn(const struct qemu_plugin_tb *block, size_t index);
__u64 qemu_plugin_insn_vaddr(const struct qemu_plugin_insn *insn);
bool qemu_plugin_mem_is_store(__u32 info);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_plugin_insn *insn, store_fn *callback, int flags,
				      int accesses, void *data);
void qemu_plugin_register_vcpu_tb_trans_cb(__u64 id,
					   void (*callback)(__u64 id, struct qemu_plugin_tb *tb));
void qemu_plugin_register_atexit_cb(__u64 id, void (*callback)(__u64 id, void *data), void *data);
int qemu_plugin_install(__u64 id, const void *info, int argc, char **argv);

#endif
