// SPDX-License-Identifier: GPL-2.0
/* The findings about watches with which a report begins */
#include <stdio.h>

#include "tests/command.h"
#include "tests/watch_lines.h"

#define COUNT	"m:make(result)+8"

/* The owner counts up, a copy overruns, and then the object is written after its free. */
static const char life[] =
	LABEL(COUNT ",(struct%20foo%20*)make(result)->count,1")
	LINE("sh-10", 0, 1.000000, "ksym_object: " COUNT " taken object=1 in open_foo" NO_OTHERS)
	STACK("sh-10", 0, 1.000000, AT(open_foo) AT(vfs_open))
	LINE("sh-10", 0, 1.000010, COUNT " W get old=0 new=1 (0x0 -> 0x1) object=1")
	LINE("kworker/1:0-20", 1, 1.000020,
	     COUNT " W memcpy_orig old=1 new=-2 (0x1 -> 0xfffffffe) object=1")
	LINE("sh-10", 0, 1.000021, "sched_waking: comm=cc pid=30 prio=120 target_cpu=000")
	STACK("kworker/1:0-20", 1, 1.000022, AT(memcpy_orig) AT(set_name) AT(process_one_work))
	LINE("sh-10", 0, 1.000030,
	     "ksym_object: " COUNT " freed object=1 in close_foo+0x1c/0x40 [m]" NO_OTHERS)
	STACK("sh-10", 0, 1.000030, AT(free_probe) AT(kfree) AT(close_foo) AT(__fput))
	IRQ_LINE("cc-30", 1, 1.000040,
		 COUNT " W tick old=-2 new=7 (0xfffffffe -> 0x7) object=1 (after the free)")
	IRQ_LINE("cc-30", 1, 1.000040, "<stack trace>")
	AT(tick) AT(__sysvec_call_function) AT(asm_sysvec_call_function) AT(innocent)
	LINE("sh-10", 0, 1.000050,
	     "ksym_object: " COUNT " counts object=1 busy=9 skipped=2 refused=0 missed=0");

TEST(hits_lead_with_the_culprit)
{
	assert_int_equal(run(report, file_of(life), "-n2"), 0);
	assert_contains(outcome.out,
			"from 1.000000\n\n"
			"1. (struct foo *)make(result)->count: -2 -> 7, written after the free by tick\n"
			"   In a hard interrupt on CPU 1, at 1.000040\n"
			"   Stack: tick < __sysvec_call_function\n"
			"   Freed by close_foo, in sh-10 on CPU 0, at 1.000030\n"
			"     Stack: kfree < close_foo < __fput\n"
			"   Object 1: returned by make to open_foo, in sh-10 on CPU 0, at 1.000000\n"
			"     Stack: open_foo < vfs_open\n\n"
			"2. (struct foo *)make(result)->count: 1 -> -2, written by set_name, through memcpy\n"
			"   In kworker/1:0-20 on CPU 1, at 1.000020\n"
			"   Stack: memcpy_orig < set_name < process_one_work\n"
			"   Object 1: as above\n\n"
			"1 more finding; see --limit\n"
			"The watch on (struct foo *)make(result)->count followed 1 object; 9 found it busy; 2 skipped\n\n"
			"Watch hits by accessor\n");
	assert_contains(outcome.err,
			"9 objects found the watch on (struct foo *)make(result)->count busy\n");
}

TEST(hits_are_in_the_json)
{
	const json_object *result = run_json(report, file_of(life));
	const json_object *first = item(result, "hits", 0), *object = member(first, "object");

	assert_text(cells_of(result, "hits",
			     "kind culprit through old new context task below_zero"),
		    "use_after_free tick  -2 7 hardirq  false;"
		    "change set_name memcpy 1 -2 task kworker/1:0 true;change get  0 1 task sh false;");
	assert_string_equal(text_at(member(first, "interrupted"), "task"), "cc");
	assert_string_equal(text_at(object, "function"), "make");
	assert_int_equal(number_at(member(object, "freed"), "time_ns"), 1000030000);
	assert_text(cells_of(result, "watch_values", "name value text"),
		    COUNT " 1 1;" COUNT " 4294967294 -2;" COUNT " 7 7;");
	assert_string_equal(text_at(result, "partial"), "false");
}

TEST(negative_values_are_read_from_the_text_of_an_event)
{
	static const char trace[] =
		LINE("sh-10", 0, 1.000010,
		     "access: name=users mode=W ip=put+0x4 old=0 new=-1 (0x0 -> 0xffff) len=2")
		LINE("sh-10", 0, 1.000020,
		     "ksym_unseen: name=level old=-3 new=2 (0x5 -> 0x2) len=1 object=0 copy=-1");

	assert_text(cells_of(run_json(report, file_of(trace)), "hits", "kind old new below_zero"),
		    "unseen -3 2 false;change 0 -1 true;");
}

static void assert_culprits(const char *trace, const char *option, const char *expected)
{
	assert_text(cells_of(run_json(report, file_of(trace), option), "hits", "culprit"),
		    expected);
}

TEST(hits_obey_the_filters)
{
	assert_culprits(life, "-tsh", "get;");
	assert_culprits(life, "-c1", "tick;set_name;");
	assert_culprits(life, "--to=+25us", "set_name;get;");
	assert_culprits(life, "-fset_name", "set_name;");
	assert_culprits(life, "-uprocess_one_work", "set_name;");
	assert_culprits(life, "-tnobody", "");
	assert_contains(outcome.err, "passes the filters");
}

TEST(hits_rank_the_rare_and_the_negative_first)
{
	static const char trace[] =
		LINE("a-1", 0, 1.000001, "n W same old=0 new=0 (0x0 -> 0x0)")
		LINE("a-1", 0, 1.000002, "n W ghost old=0 new=0 object=1 (after the free)")
		LINE("a-1", 0, 1.000003, "n W put old=2 new=1 (0x2 -> 0x1)")
		LINE("a-1", 0, 1.000004, "n W put old=1 new=0 (0x1 -> 0x0)")
		LINE("a-1", 0, 1.000005, "n W put old=0 new=-1 (0x0 -> 0xff)")
		LINE("a-1", 0, 1.000006, "n W rare old=-1 new=-2 (0xff -> 0xfe)")
		LINE("a-1", 0, 1.000007, "n R peek old=1 new=5 (0x1 -> 0x5)");

	assert_text(cells_of(run_json(report, file_of(trace), "-n9"), "hits",
			     "culprit old_text new_text count changed"),
		    "put 0 -1 1 true;rare -1 -2 1 true;put 2 1 2 true;ghost 0 0 1 false;"
		    "same 0 0 1 false;peek 1 5 1 false;");
}

TEST(hits_look_through_helpers)
{
	static const char * const stacks[][3] = {
		{ "__pi_memcpy_generic", AT(__asan_memcpy) AT(fill), "fill memcpy;" },
		{ "number", AT(vsnprintf) AT(snprintf) AT(name.isra.0), "name.isra.0 snprintf;" },
		{ "rep_movs_alternative", AT(_copy_from_user) AT(set), "set copy_from_user;" },
		{ "_set_bit", AT(mark), "mark set_bit;" },
		{ "memset_everything", AT(top), "memset_everything ;" },
		{ "__memset", "", " memset;" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(stacks); i++) {
		char *trace __free(free) = format(LINE("a-1", 0, 1.000001, "n W %s old=0 new=1")
						  STACK("a-1", 0, 1.000001, " => %s\n%s"),
						  stacks[i][0], stacks[i][0], stacks[i][1]);

		assert_text(cells_of(run_json(report, file_of(trace)), "hits", "culprit through"),
			    stacks[i][2]);
	}
}

TEST(hits_get_only_their_own_stacks)
{
	assert_culprits(LINE("a-1", 0, 1.000001, "n W memcpy old=0 new=1")
			IRQ_LINE("a-1", 0, 1.000002, "irq_handler_entry: irq=1 name=x")
			IRQ_LINE("a-1", 0, 1.000002, "<stack trace>") AT(handler)
			STACK("a-1", 0, 1.000003, AT(memcpy) AT(own)), "-n1", "own;");
	assert_culprits(LINE("a-1", 0, 1.000001, "n W memcpy old=0 new=1")
			LINE("a-1", 0, 1.000002, "kfree: ptr=1234")
			STACK("a-1", 0, 1.000003, AT(other)), "-n1", ";");
	assert_culprits(LINE("a-1", 0, 1.000001, "n W memcpy old=0 new=1") "CPU:0 [LOST 1 EVENTS]\n"
			STACK("a-1", 0, 1.000003, AT(memcpy) AT(other)), "-n1", ";");
}

TEST(hits_by_the_thousand_make_few_findings)
{
	char *trace __free(free) = NULL;
	const json_object *result;
	size_t size;
	FILE *out = open_memstream(&trace, &size);

	for (int i = 1; i <= 10000; i++) {
		fprintf(out,
			"  a-1 [000] ..... 1.%06d: ksym_object: f(arg1) taken object=%d in c%d%s\n",
			i, i, i, NO_OTHERS);
		fprintf(out, "  a-1 [000] ..... 1.%06d: f(arg1)+8 W %s old=0 new=1 object=%d\n", i,
			i == 7777 ? "wreck" : "init", i);
	}
	fclose(out);
	result = run_json(report, file_of(trace));
	assert_text(cells_of(result, "hits", "culprit count"), "wreck 1;init 9999;");
	assert_string_equal(text_at(member(item(result, "hits", 0), "object"), "caller"), "c7777");
}

TEST(an_unseen_change_blames_nobody)
{
	static const char trace[] =
		LABEL("counts+4,(struct%20c)counts.errors,1")
		LINE("a-1", 1, 1.000001,
		     "ksym_unseen: counts+4 changed unseen old=0 new=-1 (0x0 -> 0xffffffff) copy=1")
		LINE("a-1", 1, 1.000001,
		     "access: name=counts+4 mode=W ip=bump old=4294967295 new=0 len=4 percpu=1");

	run(report, file_of(trace));
	assert_contains(outcome.out,
			"1. (struct c)counts.errors: 0 -> -1, changed unseen\n"
			"   Noticed in the copy of CPU 1 at 1.000001\n"
			"   The writer is unknown. It may be DMA, a write through another mapping,\n"
			"   or another CPU that wrote to this copy.\n"
			"   To catch another CPU, watch (struct c)counts@1.errors\n\n"
			"2. (struct c)counts.errors: -1 -> 0, written by bump\n"
			"   In a-1 on CPU 1, at 1.000001\n"
			"   It came after the unseen change, and did not cause it\n\nWatch hits");
	assert_text(cells_of(run_json(report, file_of(trace), "-tb"), "hits", "kind task culprit"),
		    "unseen  ;");
}

TEST(a_percpu_watch_says_what_it_cannot_see)
{
	static const char trace[] =
		LINE("a-1", 1, 1.000001,
		     "access: name=m:counts+8&0x38 mode=W ip=f old=0 new=1 len=8 percpu=1");

	run(report, file_of(trace));
	assert_contains(outcome.out,
			"\nWrites to another CPU's copy of m:counts+8&0x38 are not seen; for those, watch m:counts@CPU+8/8&0x38\n");
}

TEST(records_of_watches_are_read_as_trace_cmd_prints_them)
{
	static const char trace[] =
		LINE("a-1", 0, 1.000001,
		     "ksym_object: name=p->8 state=taken object=12 ip=set+0x4 refused=2 missed=1")
		LINE("a-1", 0, 1.000002,
		     "ksym_unseen: name=p->8 old=1 new=2 (0x1 -> 0x2) len=4 object=12 copy=-1")
		LINE("a-1", 0, 1.000003,
		     "ksym_access: name=p->8 mode=W ip=f+0x4 old=2 new=3 (0x2 -> 0x3) addr=0xc010 len=4 object=12 freed=1");
	const json_object *result = run_json(report, file_of(trace));
	const json_object *object = member(item(result, "hits", 0), "object");

	assert_text(cells_of(result, "hits", "kind watch old new copy"),
		    "use_after_free p->8 2 3 ;unseen p->8 1 2 ;");
	assert_int_equal(number_at(object, "number"), 12);
	assert_string_equal(text_at(object, "caller"), "set");
	assert_string_equal(text_at(result, "partial"), "true");
	assert_contains(outcome.err,
			"the watch on p->8 refused 2 objects; the result is partial\n");
	assert_contains(outcome.err,
			"the probes of the watch on p->8 missed 1 call; the result is");
}

TEST(hits_come_with_the_calls_that_led_there)
{
	static const char trace[] =
		CALL("a-1", 0, 1.000010, 5, 5, 1, "one <-top")
		CALL("a-1", 0, 1.000020, 5, 5, 1, "two <-top")
		CALL("a-1", 0, 1.000028, 1, 1, 2, "inner <-three")
		CALL("a-1", 0, 1.000030, 5, 4, 1, "three <-top")
		CALL("b-2", 1, 1.000035, 5, 5, 0, "foreign <-x")
		CALL("a-1", 0, 1.000045, 2, 2, 2, "four <-work")
		IRQ_LINE("a-1", 0, 1.000047, "1.000 1.000 2 |  old_irq <-entry")
		LINE("a-1", 0, 1.000050, "n W poke old=0 new=1")
		IRQ_LINE("a-1", 0, 1.000054, "1.000 1.000 3 |  ack <-handler")
		IRQ_LINE("a-1", 0, 1.000055, "n W handler old=1 new=2")
		IRQ_LINE("a-1", 0, 1.000056, "4.000 3.000 2 |  handler <-entry")
		CALL("a-1", 0, 1.000058, 1, 1, 2, "later <-work")
		CALL("a-1", 0, 1.000060, 20, 12, 1, "work <-top")
		CALL("a-1", 0, 1.000070, 70, 35, 0, "top <-entry");

	run(report, file_of(trace));
	assert_contains(outcome.out,
			"1. n: 1 -> 2, written by handler\n   In a hard interrupt on CPU 0, at 1.000055\n"
			"   Open calls: handler\n   Calls before: ack\n\n"
			"2. n: 0 -> 1, written by poke\n   In a-1 on CPU 0, at 1.000050\n"
			"   Open calls: top > work\n   Calls before: two, three, four\n\nFunctions\n");
}
