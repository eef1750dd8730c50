// SPDX-License-Identifier: GPL-2.0
/* Tests of how the options of kfi record are translated for function_graph, or refused */
#include <stdio.h>

#include "cmd/record/record.h"
#include "record/backends/graph.h"
#include "tests/unit.h"

static const char available[] =
	"vfs_read\nvfs_readv\nvfs_write\nlookup.isra.0\nlookup_fast\nput.part.0\nput\n"
	"__ftrace_invalid_address___64\n"
	"__x64_sys_nanosleep\n__ia32_sys_nanosleep\n__ia32_sys_nanosleep_time32\n"
	"__x64_sys_sendto\n__sys_sendto\n__do_sys_fork\n__ia32_compat_sys_ioctl\n"
	"probe [one_drv]\nprobe [other]\nremove.constprop.0 [one_drv]\n";

/* Parse @line, whose words are separated by blanks. The result is valid until the next call. */
static const struct option_uses *options_of(const char *line)
{
	static struct record_request request;
	static char text[512], *argv[64];
	char *rest = text;
	int argc = 0;

	record_request_free(&request);
	snprintf(text, sizeof(text), "record %s", line);
	while ((argv[argc] = strsep(&rest, " ")))
		argc++;
	record_parse_options(argc, argv, &request);
	return &request.options;
}

/* Returns the error, or else the four filters. */
static char *filters_of(const char *line)
{
	struct graph_filters filters = {};
	char *text = graph_filters_parse(&filters, options_of(line), available) ?:
		     format("%s|%s|%s|%s", filters.thresh ?: "", filters.depth ?: "",
			    filters.functions ?: "", filters.roots ?: "");

	graph_filters_free(&filters);
	return text;
}

static char *patterns_of(const char *name)
{
	char *patterns = NULL;
	const bool found = graph_add_patterns(&patterns, name, available);

	assert_int_equal(found, !!patterns);
	return patterns;
}

TEST(the_options_that_need_the_kfi_tracer_are_each_named_once)
{
	assert_text(options_needing(options_of("-a -m 1 -F a -u b -N c -d 1"), "kfi"), NULL);
	assert_text(options_needing(options_of("-p 1 --calls -e sched --no-sched"), "kfi"), NULL);
	assert_text(options_needing(options_of("-o x -b 1M -f -n true"), "kfi"), NULL);
	assert_text(options_needing(options_of("--max 1 -m 1 --max=2 -c x --no-ints ls --uid"),
				    "kfi"), "--max, --config, --no-ints");
	assert_text(options_needing(options_of("--autorep --stop-full"), "kfi"),
		    "--autorepeat, --stop-full");
}

TEST(the_last_minimum_and_depth_count_and_lists_add_up)
{
	assert_text(filters_of("ls"), "|||");
	assert_text(filters_of("-m 5 --min 1.5ms -d 9 -d 2"), "1500|2||");
	assert_text(filters_of("--min 0"), "0|||");
	assert_text(filters_of("-F vfs_read,vfs_write -F vfs_read"), "||vfs_read\nvfs_write\n|");
	assert_text(filters_of("-u vfs_* -m 3000ns"), "3|||vfs_*\n");
}

TEST(what_function_graph_cannot_do_exactly_is_refused)
{
	assert_text(filters_of("--min 1500ns"),
		    "cannot use --min 1500ns: function_graph takes only whole microseconds");
	assert_text(filters_of("--depth 0"), "cannot use --depth 0: it must be from 1 to 65535");
	assert_text(filters_of("-u vfs_read -F vfs_write"),
		    "cannot use --under with --func: that needs the kfi tracer");
	assert_text(filters_of("-u other:probe"),
		    "cannot use --under other:probe: function_graph takes no MODULE: here");
	assert_text(filters_of("-F vfs_read,vfs_raed"),
		    "--func: no function that can be traced matches 'vfs_raed'");
}

TEST(a_name_stands_for_its_clones_and_for_the_entries_of_its_system_call)
{
	assert_text(patterns_of("vfs_read"), "vfs_read\n");
	assert_text(patterns_of("lookup"), "lookup.*\n");
	assert_text(patterns_of("put"), "put.*\nput\n");
	assert_text(patterns_of("l*p"), "l*p.*\n");
	assert_text(patterns_of("sys_nanosleep"),
		    "__x64_sys_nanosleep\n__ia32_sys_nanosleep\n__ia32_sys_nanosleep_time32\n");
	assert_text(patterns_of("sys_sendto"), "__x64_sys_sendto\n");
	assert_text(patterns_of("sys_*"), "__x64_sys_*\n__ia32_sys_*\n__ia32_compat_sys_*\n");
	assert_text(patterns_of("one-drv:probe"), "probe:mod:one_drv\n");
	assert_text(patterns_of("one_drv:remove"), "remove.*:mod:one_drv\n");
}

TEST(ftrace_gets_no_name_that_it_would_take_for_an_index_a_command_or_a_removal)
{
	static const char * const names[] = {
		"", "1", "0xffffffff81000000", "!vfs_read", "vfs_read:traceoff", "vfs_rea[d:]",
		"other:prob[e:]", "vfs_rea[d ]", "absent:*", "other:remove", "__ftrace_invalid*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_text(patterns_of(names[i]), NULL);
}

TEST(a_root_is_found_among_the_functions_that_are_not_hooked)
{
	assert_text(graph_find_match("vfs_fsync\npro*\n", available), "probe");
	assert_text(graph_find_match("vfs_rea\n*drv*\n", available), NULL);
	assert_text(graph_find_match("*\n", "#### no functions disabled ####\n"), NULL);
}
