// SPDX-License-Identifier: GPL-2.0
/*
 * A plugin for QEMU 7 and 8 that counts a guest's stores by cache line; see scripts/sharing.
 * The guest's CPUs must take turns. Its arguments are from=HEX and to=HEX, the code whose
 * stores count; while=PATH, a file that exists while they do; and out=PATH, which gets a
 * line "ADDRESS STORES TAKEOVERS PC" for each cache line. A takeover is a store by another
 * CPU than the last, and PC is that of the last takeover.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "qemu_plugin.h"

#define LINE_SHIFT	6
#define SLOTS		0x200000
#define POLL_STORES	4096
#define ANY_ACCESS	3

const int qemu_plugin_version = 1;

static struct line {
	__u64		number;
	__u64		stores;
	__u64		takeovers;
	__u64		pc;
	unsigned int	cpu;
} lines[SLOTS];

static __u64 from, to, used;
static char *while_path, *out_path;

static struct line *line_of(__u64 number, unsigned int cpu)
{
	size_t slot = (number * 0x9e3779b97f4a7c15 >> 32) % SLOTS;

	while (lines[slot].number && lines[slot].number != number)
		slot = (slot + 1) % SLOTS;
	if (!lines[slot].number) {
		if (++used == SLOTS)
			abort();
		lines[slot] = (struct line){ .number = number, .cpu = cpu };
	}
	return &lines[slot];
}

static void store(unsigned int cpu, __u32 info, __u64 address, void *pc)
{
	static unsigned long seen;
	static int is_on;
	struct line *line;

	if (seen++ % POLL_STORES == 0)
		is_on = !access(while_path, F_OK);
	if (!is_on || !qemu_plugin_mem_is_store(info))
		return;

	line = line_of(address >> LINE_SHIFT, cpu);
	line->stores++;
	if (line->cpu != cpu) {
		line->takeovers++;
		line->cpu = cpu;
		line->pc = (unsigned long)pc;
	}
}

static void translated(__u64 id, struct qemu_plugin_tb *block)
{
	(void)id;
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_plugin_insn *insn = qemu_plugin_tb_get_insn(block, i);
		const __u64 pc = qemu_plugin_insn_vaddr(insn);

		if (pc >= from && pc < to)
			/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
			qemu_plugin_register_vcpu_mem_cb(insn, store, 0, ANY_ACCESS, (void *)pc);
	}
}

static void finish(__u64 id, void *data)
{
	FILE *out = fopen(out_path, "w");

	(void)id;
	(void)data;
	if (!out)
		abort();
	for (const struct line *line = lines; line < lines + SLOTS; line++) {
		if (line->number)
			fprintf(out, "%016llx %llu %llu %016llx\n", line->number << LINE_SHIFT,
				line->stores, line->takeovers, line->pc);
	}
	if (fclose(out))
		abort();
}

int qemu_plugin_install(__u64 id, const void *info, int argc, char **argv)
{
	(void)info;
	for (int i = 0; i < argc; i++) {
		const char *value = strchrnul(argv[i], '=') + 1;

		if (!strncmp(argv[i], "from=", strlen("from=")))
			from = strtoull(value, NULL, 16);
		else if (!strncmp(argv[i], "to=", strlen("to=")))
			to = strtoull(value, NULL, 16);
		else if (!strncmp(argv[i], "while=", strlen("while=")))
			while_path = strdup(value);
		else if (!strncmp(argv[i], "out=", strlen("out=")))
			out_path = strdup(value);
	}
	if (!while_path || !out_path)
		return -1;

	qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
	qemu_plugin_register_atexit_cb(id, finish, NULL);
	return 0;
}
