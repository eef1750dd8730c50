/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the reader of trace.dat */
#ifndef KFI_DAT_H
#define KFI_DAT_H

#include <trace-cmd.h>

#include "trace/graph.h"

/**
 * struct dat_file - an open file
 * @fd: the caller closes it
 * @top: the top-level instance
 * @instances: the others; NULL where one cannot be read
 * @count: of those
 */
struct dat_file {
	int			fd;
	struct tracecmd_input	*top;
	struct tracecmd_input	**instances;
	int			count;
};

/**
 * struct dat_module - a module that was loaded during the trace
 * @name: from names_text()
 * @start: of its code, or of its init code
 * @size: of that
 */
struct dat_module {
	const char	*name;
	uint64_t	start;
	uint64_t	size;
};

/**
 * struct dat - one instance of a trace.dat, while it is read
 * @trace: where the records go
 * @tep: the formats and the symbols
 * @instance: from names_text()
 * @swap: the file has the other byte order
 * @layouts: by the id of a format
 * @sites: the struct func of each address that has been looked up
 * @modules: the latest last
 * @module_count: their number
 * @task: that of the last record, or NULL
 * @graph: for function_graph's records
 */
struct dat {
	struct trace		*trace;
	struct tep_handle	*tep;
	const char		*instance;
	bool			swap;
	struct map		layouts;
	struct map		sites;
	struct dat_module	*modules;
	size_t			module_count;
	const struct task	*task;
	struct graph		graph;
};

/* dat_file.c */
bool dat_open(struct dat_file *file, int fd);
void dat_close(struct dat_file *file);

/* dat_record.c */
void dat_take_record(struct dat *dat, const struct tep_record *record);

/* dat_event.c */
void dat_take_event(struct dat *dat, const struct tep_event *format, const char *kind,
		    const struct tep_record *record, const struct stamp *stamp);
const struct func *dat_func(struct dat *dat, uint64_t address, bool is_entry);

/* dat_mend.c */
bool dat_is_cut_v6(const struct trace *trace);
int dat_mend(const struct trace *trace, bool *renumbered);

#endif
