// SPDX-License-Identifier: GPL-2.0
/* kfi resolve, also called kfiresolve: names for the addresses of a trace */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cmd/resolve/resolver.h"
#include "commands.h"
#include "read/lines/lines.h"
#include "write/write.h"

struct request {
	struct io_options	io;
	const char		*map;
};

static const char *take_offset(void *target, const char *value)
{
	struct resolver *resolver = target;
	bool negative = scan_literal(&value, "-");

	if (!scan_hex(&value, &resolver->offset) || *value)
		return "a hexadecimal number such as 0x1e000000";
	if (negative)
		resolver->offset = -resolver->offset;
	resolver->is_forced = true;
	return NULL;
}

static void read_options(struct request *request, struct resolver *resolver, int argc, char **argv)
{
	const struct option_row options[] = {
		{ 'm', "map", "MAP", take_text, &request->map,
		  "a System.map, a copy of /proc/kallsyms, or a vmlinux" },
		{ 0, "offset", "HEX", take_offset, resolver,
		  "the KASLR offset: an address in the trace, less that in MAP" },
		INPUT_OPTION(&request->io),
		OUTPUT_OPTION(&request->io),
		{}
	};
	const struct usage usage = {
		.synopsis = "kfi resolve -m MAP [OPTION...] [FILE]\n"
			    "       kfiresolve FILE MAP",
		.about = "Print a trace with names for its addresses. FILE is an old KFI or\n"
			 "KFT log, the text of tracefs, or a trace.dat with no symbols. The\n"
			 "KASLR offset is found from the addresses.",
		.options = options,
		.examples =
			"  kfiresolve kfi.log System.map >kfi.lst      an old log\n"
			"  kfi resolve -m vmlinux | kfi report -       a trace.dat\n"
			"  kfi resolve -m kallsyms.txt raw.txt         with the modules\n"
			"  kfi resolve -m System.map --offset 0x1e000000 hits.txt\n",
	};
	char **operands = parse_options(&usage, argc, argv);

	if (!request->map && operands[0] && operands[1] && !operands[2]) {
		request->map = operands[1];
		operands[1] = NULL;
	}
	if (!request->map)
		usage_error("which symbols? Give -m and a System.map, a kallsyms or a vmlinux");
	take_input_operand(&request->io, operands);
	if (!strcmp(request->map, "-") && request->io.input && !strcmp(request->io.input, "-"))
		usage_error("the map and the trace cannot both be standard input");
}

static void protect_map(const struct request *request)
{
	struct stat map, output;

	if (request->io.output && !stat(request->io.output, &output) && !stat(request->map, &map) &&
	    S_ISREG(map.st_mode) && map.st_dev == output.st_dev && map.st_ino == output.st_ino)
		die("the output would overwrite the map %s", request->map);
}

static void print_offset(const struct resolver *resolver)
{
	bool negative = (int64_t)resolver->offset < 0;

	if (resolver->offset && !resolver->is_forced)
		say("the KASLR offset is %s0x%" PRIx64, negative ? "-" : "",
		    negative ? -resolver->offset : resolver->offset);
}

int resolve_main(int argc, char **argv)
{
	struct resolver resolver = {};
	struct request request = {};
	enum trace_format kind;
	struct trace *trace;
	char *error;

	read_options(&request, &resolver, argc, argv);
	protect_map(&request);
	symtab_load(&resolver.symtab, request.map);
	trace = trace_open(&request.io);
	kind = trace_facts(trace)->format;

	if (kind == FORMAT_DAT) {
		collect_from_dat(&resolver, trace);
	} else {
		collect_owners(&resolver, trace);
		collect_from_log(&resolver, trace);
	}
	resolver_apply_owners(&resolver, trace);
	error = resolver_place(&resolver);
	if (error)
		die("%s", error);
	print_offset(&resolver);
	resolver_name_sites(&resolver);

	redirect_private(request.io.output);
	if (kind == FORMAT_DAT)
		print_dat(&resolver, trace);
	else
		print_log(&resolver, trace);
	trace_warn(trace);
	resolver_warn(&resolver);

	trace_close(trace);
	resolver_free(&resolver);
	return EXIT_SUCCESS;
}
