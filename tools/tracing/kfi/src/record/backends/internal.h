/* SPDX-License-Identifier: GPL-2.0 */
/* The back ends, and the parsers that only they use */
#ifndef KFI_RECORD_BACKENDS_INTERNAL_H
#define KFI_RECORD_BACKENDS_INTERNAL_H

#include "record/backends/backends.h"

/* ftrace lists this name for the call site of a weak function that was overridden. */
#define NO_FUNCTION	"__ftrace_invalid_address"

extern const struct backend kfi_backend, graph_backend, kptrace_backend, ksym_backend;

/**
 * struct point - a line of kptrace/points
 * @set: the name of the point's set
 * @name: the point's name, as the config has it
 * @state: armed, off, missing or refused
 * @detail: the symbol that the point is on, or else the kernel's reason, for the user
 * @hits: how often the point fired
 * @misses: how often it was reached and could not fire
 */
struct point {
	const char	*set;
	const char	*name;
	const char	*state;
	const char	*detail;
	uint64_t	hits;
	uint64_t	misses;
};

/**
 * struct watch_count - a watch's row in ksym_trace_stat
 * @name: the name of the variable
 * @hits: the accesses that passed the watch's conditions
 * @lost: the records that a buffer refused
 * @state: armed, paused or idle, or else the kernel's reason for disarming the watch
 * @blind: the kernel's remark on how long the watch was paused, or NULL if it never was
 * @objects: for a watch on objects, their counts, as in "watched=3 busy=0"; else NULL
 * @unseen: how often the value changed with no hit
 */
struct watch_count {
	const char	*name;
	uint64_t	hits;
	uint64_t	lost;
	const char	*state;
	const char	*blind;
	const char	*objects;
	uint64_t	unseen;
};

/* kfi_config.c */
bool config_has(const char *canonical, const char *statement);
bool config_hooks_all(const char *canonical);
bool config_is_busy(const char *canonical);
char *config_with_dropped(const char *canonical, bool has_thresh, bool on);

/* kfi_hooks.c */
void leave_unhooked(struct instance *instance, const char *names);
void list_hooked_functions(FILE *out, const struct backend *backend, struct instance *instance,
			   bool hooks_all);

/* needs.c */
char *options_needing(const struct option_uses *options, const char *tracer);

/* kptrace_points.c */
bool point_next(char **text, struct point *point);
bool point_waits_for(const struct point *point, const char *what, const char *status);

/* kptrace_health.c */
void kptrace_check_points(char *points, const char *status);
void kptrace_warn_of_misses(char *points, const char *status);

/* ksym_files.c */
bool watch_count_next(char **text, struct watch_count *watch);
char *watch_count_text(const struct watch_count *watch, const char *name);
char *watch_name_of_change(const char *before, const char *after, char *table);

#endif
