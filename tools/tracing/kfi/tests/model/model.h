/* SPDX-License-Identifier: GPL-2.0 */
/* Random runs whose right answer is known, and the files that a kernel would write for them */
#ifndef KFI_MODEL_H
#define KFI_MODEL_H

#include <stdio.h>

#include "read/read.h"

#define MODEL_CPUS	3
#define MODEL_TASKS	(MODEL_CPUS + 4)	/* the idle tasks come first */
#define MODEL_FUNCS	12

#define MODEL_ADDRESS(func)	(0xc0100000 + (func) * 0x100)

struct model_call {
	struct model_call	*parent;	/* the nearest caller that was kept */
	unsigned int		task, func, caller, cpu, depth, level;
	enum context		context;
	uint64_t		start, duration, self;
	bool			unfinished;
	bool			lost;		/* left out of the file */
};

struct model {
	/* Set before model_make() */
	uint64_t		random;		/* the seed */
	uint64_t		unit;		/* every time is a multiple of this many ns */
	bool			all_return;

	struct model_call	**by_entry;	/* within a task */
	struct model_call	**by_return;
	size_t			count;
	uint64_t		stop;

	/* The filters of the run, which are random too */
	uint64_t		mintime, maxtime;
	unsigned int		unhooked, depth;
	bool			noints;
};

uint64_t model_random(struct model *model, uint64_t below);
void model_make(struct model *model);
void model_free(struct model *model);
struct model_call **model_in_order_of_entry(const struct model *model);
int model_pid(unsigned int task);
const char *model_comm(unsigned int task);

/* text.c */
void write_columns(const struct model *model, FILE *file);
void write_raw(const struct model *model, FILE *file);
void write_events(const struct model *model, FILE *file);
void write_graph(const struct model *model, FILE *file);
void write_graph_exits(const struct model *model, FILE *file);
void write_graph_with_values(const struct model *model, FILE *file);
void write_kft(const struct model *model, FILE *file);

/* dat.c, which writes version 6 */
void write_dat(const struct model *model, FILE *file);
void write_dat_be32(const struct model *model, FILE *file);
void write_own_dat(const struct model *model, FILE *file);
void write_own_dat_be32(const struct model *model, FILE *file);
void write_graph_dat(const struct model *model, FILE *file);
void write_graph_dat_be32(const struct model *model, FILE *file);
void write_dat_past_4gib(const struct model *model, FILE *file);

#endif
