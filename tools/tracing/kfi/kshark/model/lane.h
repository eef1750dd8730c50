/* SPDX-License-Identifier: GPL-2.0 */
/* Spans that follow one another in time, and so can be searched */
#ifndef KFI_KSHARK_LANE_H
#define KFI_KSHARK_LANE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A record with a later time is damaged. A few times can be added without an overflow. */
#define TIME_MAX	(INT64_C(1) << 61)

/**
 * struct span - a call, a task's turn on a CPU, or a flag, which has no length
 * @start: on the trace's clock; for a call, on the local one until timeline_finish()
 * @end: likewise
 * @duration: of a call, in ns, as recorded
 * @text: the function or the flag's words, in printable ASCII
 * @entry: KernelShark's row
 * @task: see task_key()
 * @unfinished: the call had not returned
 */
struct span {
	int64_t		start;
	int64_t		end;
	uint64_t	duration;
	const char	*text;
	const void	*entry;
	int32_t		task;
	bool		unfinished;
};

struct lane {
	struct span	*spans;
	size_t		count;
};

bool make_room(void *array, size_t count, size_t size);

bool lane_add(struct lane *lane, const struct span *span);
void lane_sort(struct lane *lane);
size_t lane_find(const struct lane *lane, size_t first, int64_t time);

#endif
