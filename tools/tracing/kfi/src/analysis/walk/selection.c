// SPDX-License-Identifier: GPL-2.0
/* The filters that select the calls of an analysis, and their command-line options */
#include <fnmatch.h>
#include <string.h>

#include "analysis/walk/walk.h"

const char *take_ranges(void *target, const char *value)
{
	struct ranges *ranges = target;

	do {
		uint64_t first, last;

		value = parse_digits(value, &first);
		last = first;
		if (value && *value == '-')
			value = parse_digits(value + 1, &last);
		if (!value || last < first || (*value && *value != ','))
			return "numbers such as 3 or 0,2-5";

		ranges->list = grow_array(ranges->list, ranges->count, sizeof(*ranges->list));
		ranges->list[ranges->count][0] = first;
		ranges->list[ranges->count++][1] = last;
	} while (*value++);
	return NULL;
}

const char *take_time_limit(void *target, const char *value)
{
	struct time_limit *limit = target;

	limit->is_given = true;
	limit->is_relative = *value == '+';
	if (parse_time(value + limit->is_relative, NSEC_PER_SEC, &limit->time))
		return NULL;
	return "a timestamp such as 12.345678, or a time from the start such as +5ms";
}

/* Returns a table for the @more_options of a struct usage. It is valid until the next call. */
const struct option_row *selection_options(struct selection *selection)
{
	const struct option_row rows[] = {
		OPTION_HEADING("Which calls"),
		{ 'f', "func", "GLOB", take_word, &selection->funcs.words, "of these functions" },
		{ 'u', "under", "GLOB", take_word, &selection->under.words,
		  "of these and what they call" },
		{ 't', "task", "GLOB", take_word, &selection->tasks,
		  "of tasks with this name or pid" },
		{ 'p', "pid", "LIST", take_ranges, &selection->pids, "of these threads" },
		{ 'c', "cpu", "LIST", take_ranges, &selection->cpus,
		  "that returned on these CPUs, as in 0,2-3" },
		{ 0, "run", "LIST", take_ranges, &selection->runs, "of these runs" },
		{ 0, "from", "TIME", take_time_limit, &selection->from,
		  "entered from this timestamp on; +5ms counts from the start" },
		{ 0, "to", "TIME", take_time_limit, &selection->to, "entered up to this one" },
		{ 0, "min", "T", take_duration, &selection->min,
		  "that took T or longer, such as 100us" },
		{}
	};
	static struct option_row kept[ARRAY_SIZE(rows)];

	return memcpy(kept, rows, sizeof(rows));
}

static bool ranges_have(const struct ranges *ranges, uint64_t number)
{
	for (size_t i = 0; i < ranges->count; i++) {
		if (number >= ranges->list[i][0] && number <= ranges->list[i][1])
			return true;
	}
	return !ranges->count;
}

/*
 * As in kfi/config, a name also matches the compiler's clones, and sys_read matches
 * the entry point of that system call on any architecture.
 */
static bool glob_matches(const char *glob, const char *name)
{
	char *bare __free(free) = source_name(name);

	return !fnmatch(glob, name, 0) || !fnmatch(glob, bare, 0) || syscall_matches(glob, bare);
}

bool patterns_match_name(const struct patterns *patterns, const char *name)
{
	const struct words *words = &patterns->words;

	for (size_t i = 0; i < words->count; i++) {
		char *globs __free(free) = must_have(strdup(words->list[i]));

		for (char *rest = globs, *glob; (glob = strsep(&rest, ", "));) {
			if (glob_matches(glob, name))
				return true;
		}
	}
	return false;
}

bool patterns_match(struct patterns *patterns, const struct func *func)
{
	static bool matches[] = { false, true };
	bool *match;

	if (!patterns->words.count)
		return false;
	match = map_get(&patterns->matches, (uintptr_t)func, 0);
	if (!match) {
		match = &matches[patterns_match_name(patterns, func->name)];
		map_put(&patterns->matches, (uintptr_t)func, 0, match);
	}
	return *match;
}

void patterns_free(struct patterns *patterns)
{
	free(patterns->words.list);
	map_free(&patterns->matches, NULL);
}

/* Try each word as an exact name, a glob and a pid, since a name may look like either. */
static bool is_task_named(const struct words *names, const char *name, int task_pid)
{
	uint64_t pid;

	for (size_t i = 0; i < names->count; i++) {
		if (!strcmp(names->list[i], name) || !fnmatch(names->list[i], name, 0) ||
		    parse_number(names->list[i], task_pid, task_pid, &pid))
			return true;
	}
	return !names->count;
}

static bool has_task(struct selection *selection, const struct task *task, uint64_t time)
{
	const char *name;

	if (!ranges_have(&selection->pids, task->pid))
		return false;
	if (!selection->tasks.count)
		return true;

	name = task_name_at(task, time);
	if (task->pid != selection->last_pid || name != selection->last_name) {
		selection->last_pid = task->pid;
		selection->last_name = name;
		selection->last_passed = is_task_named(&selection->tasks, name, task->pid);
	}
	return selection->last_passed;
}

static uint64_t time_of(const struct time_limit *limit, uint64_t trace_start)
{
	return limit->time + (limit->is_relative ? trace_start : 0);
}

bool selection_has_time(const struct selection *selection, uint64_t time, uint64_t trace_start)
{
	return time >= time_of(&selection->from, trace_start) &&
	       (!selection->to.is_given || time <= time_of(&selection->to, trace_start));
}

/* Apply the filters that fit any record. The task's name is the one that it had at @named_at. */
bool selection_has_record(struct selection *selection, const struct origin *origin,
			  uint64_t named_at, uint64_t trace_start)
{
	return has_task(selection, origin->task, named_at) &&
	       ranges_have(&selection->cpus, origin->cpu) &&
	       selection_has_time(selection, origin->time, trace_start);
}

bool selection_has_event(struct selection *selection, const struct origin *origin,
			 uint64_t trace_start)
{
	return selection_has_record(selection, origin, origin->time, trace_start);
}

void selection_apply(struct selection *selection, struct visit *visit, uint64_t trace_start)
{
	const struct visit *parent = visit->parent;
	const struct node *node = &visit->node;
	const struct origin entry = { visit->task, node->start, node->cpu, node->context };

	if (parent && !parent->is_selected)
		visit->selected_parent = parent->selected_parent;
	visit->is_under = !selection->under.words.count || (parent && parent->is_under) ||
			  patterns_match(&selection->under, node->func);
	visit->is_selected = visit->is_under && node->duration >= selection->min &&
			     ranges_have(&selection->runs, node->run) &&
			     selection_has_record(selection, &entry, visit->tree_end,
						  trace_start) &&
			     (!selection->funcs.words.count ||
			      patterns_match(&selection->funcs, node->func));
	selection->passed += visit->is_selected;
}

bool selection_is_given(const struct selection *selection)
{
	return selection->tasks.count || selection->pids.count || selection->cpus.count ||
	       selection->runs.count || selection->funcs.words.count ||
	       selection->under.words.count || selection->from.is_given || selection->to.is_given ||
	       selection->min;
}

/* Reset the caches and the count, before the selection is used on another trace. */
void selection_forget(struct selection *selection)
{
	map_free(&selection->funcs.matches, NULL);
	map_free(&selection->under.matches, NULL);
	selection->last_name = NULL;
	selection->passed = 0;
}

/* Once the trace is read, exit if it has no calls or lacks what the filters need. */
void selection_check_trace(const struct selection *selection, const struct trace *trace)
{
	const struct trace_facts *facts = trace_facts(trace);

	if (facts->untimed && (selection->from.is_given || selection->to.is_given))
		die("%s has no timestamps, so --from and --to do not apply", facts->path);
	if (facts->unknown_cpus && selection->cpus.count)
		die("%s does not say which CPU made each call, so --cpu does not apply",
		    facts->path);
	require_calls(trace);
}

/* After the walk, also warn if no call was selected, so that an empty result is not misread. */
void selection_check(const struct selection *selection, const struct trace *trace)
{
	selection_check_trace(selection, trace);
	if (!selection->passed)
		warning("no call in %s passes the filters", trace_facts(trace)->path);
}

void selection_free(struct selection *selection)
{
	free(selection->tasks.list);
	free(selection->pids.list);
	free(selection->cpus.list);
	free(selection->runs.list);
	patterns_free(&selection->funcs);
	patterns_free(&selection->under);
}
