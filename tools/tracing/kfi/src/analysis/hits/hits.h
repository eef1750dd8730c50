/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hits of watches, as a few findings with the likeliest cause first. Other directories
 * include only this header.
 *
 * The first reading of a trace groups the hits, and keeps one of each group (findings.c).
 * Once they are ranked, a second reading finds the objects of the first few, and the calls
 * that led to them (history.c). So the memory does not grow with the number of hits.
 */
#ifndef KFI_HITS_H
#define KFI_HITS_H

#include "analysis/walk/walk.h"

/**
 * struct sighting - a record that is kept beyond its reading
 * @record: the record; its name is NULL if there is none, and its task is not valid
 * @task: the task that was running, with the name that it had then
 * @serial: the number of events in the trace up to and including this one
 * @stack: a frame on each line, the innermost first; or NULL
 */
struct sighting {
	struct watch_record	record;
	struct task		task;
	uint64_t		serial;
	char			*stack;
};

/**
 * struct culprit - who is responsible for an access
 * @name: the first function on the stack that is not a helper, or NULL if the trace has none
 * @through: the helper that it called, such as "memcpy", or NULL
 * @is_copy: a helper was copying or filling memory
 */
struct culprit {
	const char	*name;
	const char	*through;
	bool		is_copy;
};

/* In the order in which the findings are listed */
enum hit_rank {
	RANK_FREED,		/* a use after free */
	RANK_UNSEEN,
	RANK_SUSPECT,		/* a change by a copy, or to below zero */
	RANK_CHANGE,
	RANK_FREED_SAME,	/* the same value written after the free; QEMU invents some */
	RANK_SAME,
};

struct hit_calls {
	struct node	*nodes;
	size_t		count;
};

/**
 * struct hit_group - a finding: the hits on one watch with one stack and the same effect
 * @first: the first of them
 * @culprit: who made them
 * @rank: how likely they are to be the bug
 * @has_changed: they changed the value
 * @goes_negative: they took a signed value below zero
 * @follows_unseen: @first is the next hit after an unseen change, and found the changed value
 * @count: the number of hits
 * @last_time: the time of the last one
 * @writer_count: points to the number of changes that the culprit made under this watch
 * @taken: the record of how the object of @first came to be watched
 * @freed: for a use after free, the record of the free
 * @open: the calls that were open around @first, the outermost first
 * @before: the last calls that had ended before it, the earliest first
 */
struct hit_group {
	struct sighting		first;
	struct culprit		culprit;
	enum hit_rank		rank;
	bool			has_changed;
	bool			goes_negative;
	bool			follows_unseen;
	uint64_t		count;
	uint64_t		last_time;
	const uint64_t		*writer_count;
	struct sighting		taken;
	struct sighting		freed;
	struct hit_calls	open;
	struct hit_calls	before;
};

/**
 * struct watch_sum - all that the trace has about one watch, whatever is selected
 * @expression: what the user called it
 * @hits: the number of its hits
 * @unseen: the number of its unseen changes
 * @objects: what became of its objects
 * @has_objects: it follows a pointer or a function
 * @percpu_hit: a hit on a variable of which each CPU watches only its own copy, if its name is set
 * @last_unseen: the last unseen change, if its name is set; the next hit clears that
 */
struct watch_sum {
	const char		*expression;
	uint64_t		hits;
	uint64_t		unseen;
	struct object_counts	objects;
	bool			has_objects;
	struct watch_record	percpu_hit;
	struct watch_record	last_unseen;
};

/**
 * struct pairing - gives each record of a watch the stack that follows it
 * @trace: the trace that is being read
 * @take: receives each record, with no stack in the sighting; @stack may be NULL
 * @data: is passed to @take
 * @cpus: by instance and CPU, the records whose stacks may still come
 */
struct pairing {
	struct trace	*trace;
	void		(*take)(void *data, const struct sighting *sighting, const char *stack);
	void		*data;
	struct map	cpus;
};

/**
 * struct hits - the state of the analysis
 * @trace: the trace
 * @selection: the hits that count
 * @pairing: the records on their way to a group
 * @groups: each struct hit_group, by a hash of what its hits have in common
 * @writers: by watch and culprit, the number of changes
 * @watches: each struct watch_sum, by its expression
 * @object_names: the set of the names that records of objects have
 * @records: the number of hits and unseen changes, whether or not they are selected
 * @ranked: after hits_rank(), every group in order, and then NULL
 * @shown: how many of @ranked are within the limit
 */
struct hits {
	struct trace		*trace;
	struct selection	*selection;
	struct pairing		pairing;
	struct map		groups;
	struct map		writers;
	struct map		watches;
	struct map		object_names;
	uint64_t		records;
	struct hit_group	**ranked;
	size_t			shown;
};

/* findings.c */
void hits_begin(struct hits *hits, struct trace *trace, struct selection *selection);
void hits_take_event(struct hits *hits, const struct event *event);
void hits_take_gap(struct hits *hits, const struct gap *gap);
void hits_rank(struct hits *hits, uint64_t limit);
void hits_free(struct hits *hits);

/* history.c */
void hits_find_history(struct hits *hits);

/* spelling.c. The caller frees the text. */
char *watch_on_copy(const struct watch_record *record, const char *cpu);
char *watch_function(const char *name, bool *is_result);

#endif
