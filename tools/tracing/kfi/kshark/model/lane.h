/* SPDX-License-Identifier: GPL-2.0 */
/* A lane is an array of spans in the order of time, which allows a binary search. */
#ifndef KFI_KSHARK_LANE_H
#define KFI_KSHARK_LANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A record with a later time is damaged. The limit lets a few times be added without overflow. */
#define TIME_MAX	(INT64_C(1) << 61)

/**
 * struct span - a call, a wait, a task's time slice on a CPU, or a flag, which has no length
 * @start: its start on the trace's clock; a call's is on the local clock until timeline_finish()
 * @end: its end, on the same clock
 * @duration: for a call or a wait, its duration in ns; 0 if that of a wait is not known
 * @text: the function's name or the flag's text, in printable ASCII
 * @values: for a call, what follows its name: its arguments and its result, or ""
 * @entry: KernelShark's entry for the record
 * @task: the task's key; see task_key()
 * @unfinished: the call had not returned, or the wait had not ended
 * @wait: for a wait, an enum wait_kind
 */
struct span {
	int64_t		start;
	int64_t		end;
	uint64_t	duration;
	const char	*text;
	const char	*values;
	const void	*entry;
	int32_t		task;
	bool		unfinished;
	uint8_t		wait;
};

struct lane {
	struct span	*spans;
	size_t		count;
};

bool make_room(void *array, size_t count, size_t size);

bool lane_add(struct lane *lane, const struct span *span);
void lane_sort(struct lane *lane);
size_t lane_find(const struct lane *lane, size_t first, int64_t time);
bool lane_overlaps(const struct lane *lane, int64_t from, int64_t to);

#endif
