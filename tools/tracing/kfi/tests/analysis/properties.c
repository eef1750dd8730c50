// SPDX-License-Identifier: GPL-2.0
/*
 * Properties that must hold for any run, checked on random ones. A failure prints
 * its seed, and KFI_SEED=N tries others.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "tests/command.h"

#define for_each_seed(count) \
	for (uint64_t seed = first_seed(), left = (count); left--; seed++)

static uint64_t first_seed(void)
{
	return strtoull(getenv("KFI_SEED") ?: "1", NULL, 0);
}

typedef void (*write_fn)(const struct model *model, FILE *file);

/* The state of a walk that is compared with the model call by call */
struct check {
	const struct model	*model;
	uint64_t		seed;
	write_fn		write;
	size_t			next[MODEL_TASKS];
	uint64_t		reached[MODEL_TASKS];
	size_t			seen;
	char			*wrong;
};

static unsigned int task_index(const struct task *task)
{
	return task->pid ? task->pid / 1001 : task->cpu;
}

/* The next call of that task that is in the file */
static struct model_call *next_call(struct check *check, unsigned int task)
{
	for (size_t *at = &check->next[task]; *at < check->model->count;) {
		struct model_call *call = check->model->by_entry[(*at)++];

		if (call->task == task && !call->lost)
			return call;
	}
	return NULL;
}

static const struct model_call *parent_in_file(const struct model_call *call)
{
	do {
		call = call->parent;
	} while (call && call->lost);
	return call;
}

/* The time of the calls beneath that the file does not account for */
static uint64_t missing_of(const struct model *model, const struct model_call *call)
{
	uint64_t missing = call->duration - call->self;

	for (size_t i = 0; i < model->count; i++) {
		if (!model->by_entry[i]->lost && parent_in_file(model->by_entry[i]) == call)
			missing -= model->by_entry[i]->duration;
	}
	return missing;
}

/*
 * Is the call's start right to within a timestamp's resolution, inside its parent
 * and after the previous call?
 */
static bool is_in_place(struct check *check, const struct visit *visit,
			const struct model_call *call)
{
	const struct node *node = &visit->node,
			  *parent = visit->parent ? &visit->parent->node : node;
	uint64_t reached = check->reached[call->task];

	check->reached[call->task] = node->start;
	return node->start <= call->start && call->start < node->start + NSEC_PER_USEC &&
	       node->start >= reached &&
	       node->start + node->duration <= parent->start + parent->duration;
}

static void check_return(void *data, struct visit *visit)
{
	struct check *check = data;

	check->reached[task_index(visit->task)] = visit->node.start + visit->node.duration;
}

static char *name_of(unsigned int func, write_fn write)
{
	return write == write_raw ? format("%#x", MODEL_ADDRESS(func)) : format("f%u", func);
}

static bool check_call(void *data, struct visit *visit)
{
	struct check *check = data;
	struct model_call *call = next_call(check, task_index(visit->task));

	char *name __free(free) = call ? name_of(call->func, check->write) : NULL;
	const struct node *node = &visit->node;

	if (!call || strcmp(node->func->name, name) != 0 || node->duration != call->duration ||
	    node->self != call->self || (node->flags & CALL_UNFINISHED) != call->unfinished ||
	    (visit->parent ? visit->parent->state : NULL) != parent_in_file(call) ||
	    node->missing != missing_of(check->model, call) ||
	    !is_in_place(check, visit, call) ||
	    (check->write != write_raw && check->write != write_kft &&
	     node->context != call->context))
		check->wrong = check->wrong ?:
			       format("seed %" PRIu64 ": %s of pid %d, from %" PRIu64, check->seed,
				      node->func->name, visit->task->pid, node->start);
	visit->state = call;
	check->seen++;
	return true;
}

static void check_walk(const struct model *model, uint64_t seed, write_fn write, const char *path)
{
	struct check check = { .model = model, .seed = seed, .write = write };
	const struct visitor visitor = {
		.enter = check_call,
		.leave = check_return,
		.data = &check,
		.in_order = seed & 1,
		/* For some seeds, allow so little memory that nearly every page is on disk. */
		.memory = seed % 3 == 0,
	};
	struct trace *trace = trace_open(&(struct io_options){ .input = path });
	int console = must_dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY);

	if (null < 0)
		die("cannot open /dev/null: %m");

	/* Hide the warnings about lost records. */
	dup2(null, STDERR_FILENO);
	forest_walk(trace, &visitor);
	dup2(console, STDERR_FILENO);
	close(console);
	close(null);

	assert_text(check.wrong, NULL);
	for (size_t i = 0; i < model->count; i++)
		check.seen += model->by_entry[i]->lost;
	assert_int_equal(check.seen, model->count);
	assert_int_equal(trace_facts(trace)->bad_lines, 0);
	assert_null(trace_facts(trace)->damage);
	trace_close(trace);
}

static void check_format(write_fn write, uint64_t seeds, struct model settings)
{
	for_each_seed(seeds) {
		struct model model = settings;

		model.random = seed;
		model_make(&model);
		check_walk(&model, seed, write, file_of_model(&model, write));
		model_free(&model);
	}
}

TEST(any_tree_is_rebuilt_from_a_trace_dat)
{
	check_format(write_dat, 200, (struct model){});
}

TEST(any_tree_is_rebuilt_from_a_32_bit_big_endian_trace_dat)
{
	check_format(write_dat_be32, 40, (struct model){});
}

/* Those are read without libtracecmd. */
TEST(any_tree_is_rebuilt_from_a_trace_dat_of_our_recorder)
{
	check_format(write_own_dat, 200, (struct model){});
	check_format(write_own_dat_be32, 40, (struct model){});
}

TEST(any_tree_is_rebuilt_from_a_trace_dat_over_4_gib)
{
	check_format(write_dat_past_4gib, 4, (struct model){});
}

TEST(any_tree_is_rebuilt_from_the_text_of_tracefs)
{
	check_format(write_columns, 200, (struct model){});
}

TEST(any_tree_is_rebuilt_from_raw_text_and_from_events)
{
	check_format(write_raw, 40, (struct model){});
	check_format(write_events, 40, (struct model){});
}

TEST(any_tree_is_rebuilt_from_function_graph)
{
	check_format(write_graph, 40, (struct model){ .all_return = true });
	check_format(write_graph_exits, 40, (struct model){ .all_return = true });
}

TEST(any_tree_is_rebuilt_from_function_graph_with_arguments_callers_and_results)
{
	check_format(write_graph_with_values, 40, (struct model){ .all_return = true });
	check_format(write_graph_dat, 40, (struct model){ .all_return = true });
	check_format(write_graph_dat_be32, 20, (struct model){ .all_return = true });
}

TEST(any_tree_is_rebuilt_from_a_kft_log)
{
	check_format(write_kft, 40, (struct model){ .unit = NSEC_PER_USEC });
}

TEST(after_a_loss_no_call_has_a_wrong_parent_and_the_missing_time_is_exact)
{
	for_each_seed(200) {
		struct model model = { .random = seed };
		size_t first, count;

		model_make(&model);
		first = 1 + model_random(&model, model.count);
		count = 1 + model_random(&model, 100);
		for (size_t i = first; i < model.count && i < first + count; i++)
			model.by_return[i]->lost = model.by_return[i]->cpu == seed % MODEL_CPUS;
		check_walk(&model, seed, write_dat, file_of_model(&model, write_dat));
		model_free(&model);
	}
}

/*
 * Returns the trace as a serial console would show it: after the echoed command,
 * and with kernel messages at random places.
 */
static const char *over_a_console(struct model *model, const char *path)
{
	char *clean __free(free) = must_have(read_file(path, SIZE_MAX, NULL));
	char *text __free(free) = NULL;
	size_t size;
	FILE *file = must_have(open_memstream(&text, &size));

	fputs("0.120     3 |        f3 <-f1\r\n\033[1;32m/ #\033[0m cat trace\r\n", file);
	for (const char *at = clean; *at; at++) {
		if (!model_random(model, 700))
			fputs("[   12.345678] eth0: link up, 100 Mbps | full duplex\r\n", file);
		if (*at == '\n')
			fputc('\r', file);
		fputc(*at, file);
	}
	fputs("/ # ", file);
	fclose(file);
	return file_of_bytes(text, size);
}

TEST(a_serial_console_changes_nothing)
{
	static const write_fn writers[] = { write_columns, write_events, write_graph, write_kft };

	for_each_seed(120) {
		write_fn write = writers[seed % ARRAY_SIZE(writers)];
		struct model model = {
			.random = seed,
			.unit = write == write_kft ? NSEC_PER_USEC : 1,
			.all_return = write == write_graph,
		};

		model_make(&model);
		check_walk(&model, seed, write,
			   over_a_console(&model, file_of_model(&model, write)));
		model_free(&model);
	}
}

static bool is_inside_its_own_function(const struct model_call *call)
{
	for (const struct model_call *outer = call->parent; outer; outer = outer->parent) {
		if (outer->func == call->func && !outer->unfinished)
			return true;
	}
	return false;
}

static void check_row(const struct model *model, const json_object *result, unsigned int func)
{
	char *name __free(free) = format("f%u", func);
	uint64_t count = 0, sum = 0, total = 0, self = 0, min = UINT64_MAX, max = 0, open = 0;
	const json_object *row = row_named(result, "functions", name);
	uint64_t to_p50 = 0, below_p50 = 0;

	for (size_t i = 0; i < model->count; i++) {
		const struct model_call *call = model->by_entry[i];

		open += call->func == func && call->unfinished;
		if (call->func != func || call->unfinished)
			continue;
		count++;
		sum += call->duration;
		total += is_inside_its_own_function(call) ? 0 : call->duration;
		self += call->self;
		min = min_u64(min, call->duration);
		max = max_u64(max, call->duration);
		to_p50 += call->duration <= number_at(row, "p50_ns");
		below_p50 += call->duration < number_at(row, "p50_ns");
	}

	assert_int_equal(number_at(row, "count"), count);
	assert_int_equal(number_at(row, "unfinished"), open);
	assert_int_equal(number_at(row, "sum_ns"), sum);
	assert_int_equal(number_at(row, "total_ns"), total);
	assert_int_equal(number_at(row, "self_ns"), self);
	assert_int_equal(number_at(row, "min_ns"), count ? min : 0);
	assert_int_equal(number_at(row, "max_ns"), max);
	assert_true(!count || (2 * below_p50 < count && count <= 2 * to_p50));
}

TEST(the_report_of_any_run_has_its_sums)
{
	for_each_seed(24) {
		struct model model = { .random = seed };
		const json_object *result;

		model_make(&model);
		result = run_json(report,
				  file_of_model(&model, seed & 1 ? write_dat : write_columns));
		for (unsigned int func = 0; func < MODEL_FUNCS; func++)
			check_row(&model, result, func);
		assert_false(number_at(result, "partial"));
		assert_string_equal(outcome.err, "");
		model_free(&model);
	}
}
