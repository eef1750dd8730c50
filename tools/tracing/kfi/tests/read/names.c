// SPDX-License-Identifier: GPL-2.0
/* The names of functions and tasks, as they were at each record */
#include <inttypes.h>

#include "tests/command.h"
#include "tests/sample.h"

#define AT(task, cpu, time, func)	CALL(task, cpu, time, 1, 1, 0, func " <-caller")

#define FORK(task, time, pid, comm)	\
	LINE(task, 0, time, "sched_process_fork: comm=x pid=1 child_comm=" comm " child_pid=" #pid)
#define RENAME(task, cpu, time, pid, old, new)	\
	LINE(task, cpu, time,			\
	     "task_rename: pid=" #pid " oldcomm=" old " newcomm=" new " oom_score_adj=0")
#define EXEC(task, cpu, time, pid, old)	\
	LINE(task, cpu, time, "sched_process_exec: filename=/x pid=" #pid " old_pid=" #old)
#define EXIT(task, cpu, time, pid, comm)	\
	LINE(task, cpu, time, "sched_process_exit: comm=" comm " pid=" #pid " prio=120")
#define PREV_STATE	" prev_prio=120 prev_state="
#define SWITCH(cpu, time, prev, prev_pid, state, next, next_pid)				\
	LINE("x-" #prev_pid, cpu, time,								\
	     "sched_switch: prev_comm=" prev " prev_pid=" #prev_pid PREV_STATE state	\
	     " ==> next_comm=" next " next_pid=" #next_pid " next_prio=120")
#define RANGES	"text=0xc0000000 text_size=4096 init_text=0xc0006000 init_text_size=4096"
#define MODULE(time, name, gone)							\
	LINE("insmod-1", 0, time, "kfi_module: name=" name " " RANGES gone)

#define CALLS_MAX	16

struct seen {
	struct call	calls[CALLS_MAX];
	size_t		count;
};

static void see_call(void *data, const struct call *call)
{
	struct seen *seen = data;

	assert_true(seen->count < CALLS_MAX);
	seen->calls[seen->count++] = *call;
}

/* @expected lists each call as FUNCTION:TASK:N, where N is the number of that task's first call. */
static void assert_calls(const char *text, const char *expected)
{
	struct trace *trace = trace_open(&(struct io_options){ .input = file_of(text) });

	for (int reading = 0; reading < 2; reading++) {
		struct seen seen = {};
		char *found;
		size_t size;
		FILE *out = must_have(open_memstream(&found, &size));

		trace_read(trace, &(struct sink){ .call = see_call, .data = &seen });
		for (size_t i = 0; i < seen.count; i++) {
			const struct origin *origin = &seen.calls[i].origin;
			size_t first = 0;

			while (seen.calls[first].origin.task != origin->task)
				first++;
			fprintf(out, "%s%s:%s:%zu", i ? " " : "", seen.calls[i].func->name,
				task_name_at(origin->task, origin->time), first);
		}
		fclose(out);
		assert_text(found, expected);
	}
	trace_close(trace);
}

TEST(a_pid_that_is_used_again_is_another_task)
{
	assert_calls(FORK("sh-1", 1.0, 7, "sh")
		     RENAME("beta-7", 0, 1.1, 7, "sh", "alpha")
		     AT("beta-7", 0, 1.2, "f")
		     EXIT("beta-7", 0, 1.3, 7, "alpha")
		     AT("beta-7", 0, 1.4, "late")
		     FORK("sh-1", 2.0, 7, "sh")
		     AT("beta-7", 0, 2.05, "early")
		     RENAME("beta-7", 0, 2.1, 7, "sh", "beta")
		     AT("beta-7", 0, 2.2, "f"),
		     "f:alpha:0 late:alpha:0 early:sh:2 f:beta:2");
}

TEST(switches_alone_show_that_a_pid_is_used_again)
{
	assert_calls(AT("beta-7", 0, 1.2, "f")
		     SWITCH(0, 1.3, "alpha", 7, "Z", "sh", 1)
		     SWITCH(0, 2.0, "sh", 1, "S", "sh", 7)
		     AT("beta-7", 0, 2.2, "f"),
		     "f:alpha:0 f:beta:1");
}

TEST(a_task_from_before_the_trace_has_the_name_that_it_had_then)
{
	assert_calls(AT("new-7", 0, 1.0, "f")
		     RENAME("new-7", 0, 1.1, 7, "old one", "new")
		     AT("new-7", 0, 1.2, "g"),
		     "f:old one:0 g:new:0");
}

TEST(a_fork_that_another_clock_puts_late_does_not_split_its_child)
{
	assert_calls(AT("a-7", 1, 1.0, "f")
		     FORK("a-1", 1.1, 7, "a")
		     AT("a-7", 1, 1.2, "g")
		     EXIT("a-7", 1, 1.3, 7, "a"),
		     "f:a:0 g:a:0");
}

TEST(a_thread_that_execs_is_the_same_task_under_its_leaders_pid)
{
	assert_calls(AT("b-8", 0, 1.0, "thread")
		     SWITCH(0, 1.1, "a", 8, "D", "a", 7)
		     EXIT("b-7", 0, 1.2, 7, "a")
		     AT("b-7", 0, 1.3, "leader")
		     SWITCH(0, 1.4, "a", 7, "Z", "a", 8)
		     AT("b-7", 0, 1.5, "swapped")
		     RENAME("b-7", 0, 1.6, 7, "a", "b")
		     EXEC("b-7", 0, 1.7, 7, 8)
		     AT("b-7", 0, 1.8, "after"),
		     "thread:a:0 leader:a:1 swapped:a:0 after:b:0");

	/* With no switches, and a leader that is still running when it has the thread's pid */
	assert_calls(AT("a-8", 1, 1.0, "thread")
		     EXIT("b-7", 0, 1.2, 7, "a")
		     AT("b-7", 0, 1.3, "leader")
		     AT("b-7", 1, 1.4, "swapped")
		     AT("a-8", 0, 1.5, "leader")
		     RENAME("b-7", 1, 1.6, 7, "a", "b")
		     EXEC("b-7", 1, 1.7, 7, 8)
		     AT("b-7", 1, 1.8, "after"),
		     "thread:a:0 leader:a:1 swapped:a:0 leader:a:1 after:b:0");
}

TEST(a_bare_address_is_in_the_module_that_had_it_then)
{
	assert_calls(AT("x-7", 0, 1.0, "0xc0000010")
		     MODULE(1.1, "before", " gone=1")
		     AT("x-7", 0, 1.2, "0xc0000010")
		     MODULE(1.3, "one", "")
		     AT("x-7", 0, 1.4, "0xc0006004")
		     AT("x-7", 0, 1.5, "0xc0000010")
		     MODULE(1.6, "two", " gone=0")
		     AT("x-7", 0, 1.7, "0xc0000010"),
		     "before:0x10:x:0 0xc0000010:x:0 one.init:0x4:x:0 one:0x10:x:0 two:0x10:x:0");
}

/* Overwrite @count bytes at @offset with @value. Returns how many calls can still be read. */
static uint64_t calls_in_damaged(const char *data, size_t size, size_t offset, int value,
				 size_t count)
{
	char *copy __free(free) = must_have(malloc(size));
	const json_object *result;

	memset((char *)memcpy(copy, data, size) + offset, value, count);
	result = run_json(report, file_of_bytes(copy, size));
	assert_true(number_at(result, "partial"));
	assert_contains(outcome.err, "the data of CPU 0 is damaged");
	return number_at(member(result, "trace"), "calls");
}

TEST(a_bad_page_of_a_trace_dat_makes_the_result_partial)
{
	char *data __free(free) = NULL;
	const size_t page = 4096, calls_per_page = 60;
	struct model model = { .random = 2 };
	size_t size;

	model_make(&model);
	data = must_have(read_file(file_of_model(&model, write_dat), SIZE_MAX, &size));

	/* The second page of the first CPU: all zeros, and then too long */
	assert_int_equal(calls_in_damaged(data, size, 2 * page, 0, page),
			 model.count - calls_per_page);
	assert_in_range(calls_in_damaged(data, size, 2 * page + 9, 0x7f, 1), calls_per_page,
			model.count - calls_per_page);
	model_free(&model);
}

TEST(a_bad_page_in_a_file_of_our_recorder_costs_only_its_own_calls)
{
	char *data __free(free) = NULL;
	const size_t page = 4096, calls_per_page = 60, head = 16, record = 68;
	struct model model = { .random = 2 };
	size_t size, rest;

	model_make(&model);
	data = must_have(read_file(file_of_model(&model, write_own_dat), SIZE_MAX, &size));
	rest = model.count - calls_per_page;

	/* The second page of the first CPU: all zeros, and then too long */
	assert_int_equal(calls_in_damaged(data, size, 2 * page, 0, page), rest);
	assert_int_equal(calls_in_damaged(data, size, 2 * page + 9, 0x7f, 1), rest);

	/* The last record of a page gets the largest short length, which ends beyond the page. */
	assert_int_equal(calls_in_damaged(data, size, page + head + 59 * record + 8, 28, 1),
			 model.count - 1);
	model_free(&model);
}

TEST(resolve_gives_no_call_the_name_of_a_module_that_came_later)
{
	static const char map[] = "c0100000 T _stext\nc0100000 T caller\nc0101000 T _etext\n"
				  "c0000000 t two_work\t[two]\nc0000100 t two_more\t[two]\n"
				  "c0000200 t two_last\t[two]\nc0000300 d two_data\t[two]\n";
	static const char log[] = AT("x-7", 0, 1.0, "0xc0000200")
				  MODULE(1.3, "one", "")
				  AT("x-7", 0, 1.4, "0xc0000000")
				  MODULE(1.6, "two", "")
				  AT("x-7", 0, 1.7, "0xc0000100");

	assert_int_equal(run(resolve, "-m", file_of(map), "--offset", "0", file_of(log)), 0);
	assert_calls(outcome.out, "0xc0000200:x:0 one:0x0:x:0 two_more:x:0");
}
