// SPDX-License-Identifier: GPL-2.0
/* kptrace report: the statistics of the system, or the log */
#include <inttypes.h>

#include "cmd/kptrace_report/system.h"
#include "commands.h"

struct request {
	struct io_options	io;
	bool			log;
	uint64_t		limit;
};

static void read_options(struct request *request, struct selection *which, int argc, char **argv)
{
	const struct option_row options[] = {
		INPUT_OPTION(&request->io),
		OUTPUT_OPTION(&request->io),
		INSTANCE_OPTION(&request->io),
		JSON_OPTION(&request->io),
		VMLINUX_OPTION(&request->io),
		{ 'l', "log", NULL, take_flag, &request->log, "the records, not the statistics" },
		{ 'n', "limit", "N", take_number, &request->limit, "only N rows of each table" },
		OPTION_HEADING("Which records"),
		{ 't', "task", "GLOB", take_word, &which->tasks, "of tasks with this name or pid" },
		{ 'p', "pid", "LIST", take_ranges, &which->pids, "of these threads" },
		{ 'c', "cpu", "LIST", take_ranges, &which->cpus, "of these CPUs, as in 0,2-3" },
		{ 0, "from", "TIME", take_time_limit, &which->from,
		  "of the log, from this timestamp on; +5ms counts from the start" },
		{ 0, "to", "TIME", take_time_limit, &which->to, "up to this one" },
		{}
	};
	const struct usage usage = {
		.synopsis = "kptrace report [OPTION...] [FILE]",
		.about = "Show what the system did: CPU time and switches, interrupts, system\n"
			 "calls, outstanding allocations and marks. FILE is a trace.dat, or the\n"
			 "text of tracefs.",
		.options = options,
		.examples = "  kptrace report -n 10                  the top of each table\n"
			    "  kptrace report -t find                one program, like strace -c\n"
			    "  kptrace report --log --from +2s       what happened, in order\n"
			    "  kptrace report --json console.log     for a script\n",
	};

	take_input_operand(&request->io, parse_options(&usage, argc, argv));
	if (!request->log && (which->from.is_given || which->to.is_given))
		usage_error("--from and --to go with --log");
	if (request->log && request->limit)
		usage_error("--limit is for the tables, not for --log");
}

static void warn(const struct system *system)
{
	const char *path = trace_facts(system->trace)->path;

	trace_warn(system->trace);
	if (system->ignored)
		warning("%s: only the instance '%s' is counted; choose another with --instance",
			path, *system->instance ? system->instance : "/");
	if (system->unknown_pointers)
		warning("%s hides the pointer of %" PRIu64 " allocation%s; set nohash-ptr",
			path, system->unknown_pointers, plural(system->unknown_pointers));
	if (!system->selected && selection_is_given(&system->selection))
		warning("no record in %s passes the filters", path);
}

static __noreturn void refuse(const struct system *system)
{
	const struct trace_facts *facts = trace_facts(system->trace);

	trace_warn(system->trace);
	die("%s has no records of kptrace; %s", facts->path,
	    facts->calls || facts->watch_events ? "for calls and watches, use 'kfi report'" :
						  "--log lists those that it has");
}

static void print_statistics(struct system *system, const struct request *request)
{
	struct json_object *result __free(json) = new_result();

	system_read(system);
	if (!system->instance)
		refuse(system);
	system_describe(system, result, request->limit);

	redirect_output(request->io.output);
	if (request->io.json) {
		print_json(result);
	} else {
		trace_print_summary(system->trace);
		system_print(result);
	}
}

int kptrace_report_main(int argc, char **argv)
{
	struct request request = {};
	struct system system = {};

	set_command_name("kptrace report");
	read_options(&request, &system.selection, argc, argv);
	system.trace = trace_open(&request.io);
	system_prepare_selection(&system);
	if (request.log) {
		redirect_private(request.io.output);
		system_print_log(&system, request.io.json);
		if (!trace_facts(system.trace)->events)
			refuse(&system);
	} else {
		print_statistics(&system, &request);
	}
	warn(&system);
	system_free(&system);
	free(request.io.debug_files.list);
	return EXIT_SUCCESS;
}
