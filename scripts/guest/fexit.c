// SPDX-License-Identifier: GPL-2.0
/*
 * usage: fexit FUNCTION COMMAND...
 *
 * Runs COMMAND with a BPF program on the return of the kernel's FUNCTION, and
 * prints how often that program ran.
 */
#include <err.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <bpf/bpf.h>
#include <bpf/libbpf.h>

static int must(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static int load_counter(const char *function, int map)
{
	const struct bpf_insn count[] = {
		/* r1 = the address of the map's only value. The mode, BPF_IMM, is 0. */
		{ .code = BPF_LD | BPF_DW, .dst_reg = BPF_REG_1,
		  .src_reg = BPF_PSEUDO_MAP_VALUE, .imm = map },
		{ },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0, .imm = 1 },
		{ .code = BPF_STX | BPF_DW | BPF_ATOMIC, .dst_reg = BPF_REG_1, .src_reg = BPF_REG_0,
		  .imm = BPF_ADD },
		{ .code = BPF_ALU64 | BPF_MOV | BPF_K, .dst_reg = BPF_REG_0 },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	const int id = must(libbpf_find_vmlinux_btf_id(function, BPF_TRACE_FEXIT), function);
	struct bpf_prog_load_opts options = {
		.sz = sizeof(options),
		.expected_attach_type = BPF_TRACE_FEXIT,
		.attach_btf_id = id,
	};

	return bpf_prog_load(BPF_PROG_TYPE_TRACING, "count", "GPL", count,
			     sizeof(count) / sizeof(*count), &options);
}

int main(int argc, char **argv)
{
	const __u32 key = 0;
	__u64 returns;
	int map, program, status;

	if (argc < 3)
		errx(2, "usage: fexit FUNCTION COMMAND...");

	map = must(bpf_map_create(BPF_MAP_TYPE_ARRAY, "returns", sizeof(key), sizeof(returns), 1,
				  NULL), "making the map");
	program = must(load_counter(argv[1], map), "loading");
	must(bpf_raw_tracepoint_open(NULL, program), "attaching");

	if (!must(fork(), "fork"))
		must(execvp(argv[2], argv + 2), argv[2]);
	must(wait(&status), "wait");

	must(bpf_map_lookup_elem(map, &key, &returns), "reading the map");
	printf("fexit: %llu\n", (unsigned long long)returns);
	return status != 0;
}
