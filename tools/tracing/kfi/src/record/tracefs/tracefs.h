/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading and changing tracefs, and undoing the changes. Nothing here knows one
 * tracer from another. A NULL struct tracefs_instance means the top level.
 */
#ifndef KFI_RECORD_TRACEFS_H
#define KFI_RECORD_TRACEFS_H

#include <tracefs.h>

#include "util/util.h"

/* The largest config that the kernel accepts */
#define CONFIG_SIZE_MAX	(256 * 1024UL)

/* A message that takes the name of a tracer and its Kconfig option */
#define NO_TRACER	"this kernel has no %s tracer; it needs the KFI patches and %s=y"

/* The path of the directory that holds the trace's parts */
#define STATE_PARTS	"parts"
/* The kptrace config to restore, a NUL, and the config that the recorder wrote */
#define STATE_POINTS	"points"
/* How to undo the changes to the settings that all users of function_graph share */
#define STATE_GRAPH	"graph"

/**
 * struct instance - a trace buffer
 * @name: its directory in instances/. Whoever creates or removes an instance must
 *	be its only user.
 * @handle: libtracefs's handle for it
 */
struct instance {
	const char		*name;
	struct tracefs_instance	*handle;
};

/**
 * struct buffer_counts - the ring buffer's counts of records, for one CPU or for all
 * @waiting: still in the buffer
 * @read: taken out of the buffer by a reader
 * @overwritten: replaced by newer records before they were read
 * @refused: never written, for lack of room
 */
struct buffer_counts {
	uint64_t	waiting;
	uint64_t	read;
	uint64_t	overwritten;
	uint64_t	refused;
};

/**
 * struct config - a tracer's config file in tracefs
 * @instance: the instance that has the file
 * @file: the path of the file in the instance
 * @status: the file whose "error" key tells if the config was refused, or NULL if
 *	write() returns every error
 * @saved: the earlier text, for config_restore()
 */
struct config {
	struct tracefs_instance	*instance;
	const char		*file;
	const char		*status;
	char			*saved;
};

/* A step that undoes a change. If it fails it says why and returns false; it must not exit. */
typedef bool (*undo_fn)(void *data);

/* undo.c */
void undo_push(undo_fn undo, void *data);
unsigned int undo_depth(void);
void undo_guard(void);
bool undo_in_child(undo_fn step, void *data);
bool undo_to(unsigned int earlier_depth);

/* state.c */
void state_save(const char *owner, const char *kind, const char *data, size_t size);
char *state_load(const char *owner, const char *kind, size_t *size);
void state_remove(const char *owner);

/* files.c. On failure the "try" functions set errno, and the others die. */
bool tracing_has(const char *file);
void tracing_require(const char *tracer, const char *file, const char *option);
int tracing_lock(const char *directory);
const char *tracing_strerror(int error);
char *tracing_try_read(struct tracefs_instance *instance, const char *file);
bool tracing_try_write(struct tracefs_instance *instance, const char *file, int flags,
		       const void *data, size_t size);
char *tracing_read(struct tracefs_instance *instance, const char *file);
bool tracing_is(struct tracefs_instance *instance, const char *file, const char *value);
void tracing_set(struct tracefs_instance *instance, const char *file, const char *value);
bool status_is(const char *status, const char *key, const char *value);

/* error_log.c */
char *error_log_explain(const char *before, const char *after, const char *file,
			const char *origin);

/* config.c */
char *config_load(const char *path, size_t *size);
__noreturn void config_unreadable(const char *path);
void config_save(struct config *config);
bool config_restore(struct config *config);
void config_replace(const struct config *config, const char *origin, const void *text, size_t size);
void config_amend(const struct config *config, const char *text);

/* instance.c */
bool instance_remove(struct instance *instance);
void instance_claim(struct instance *instance);
void instance_create(struct instance *instance);
void instance_resize(struct instance *instance, uint64_t kb_per_cpu);
int instance_try(struct instance *instance, const char *file, const char *value, char **logged);
void instance_set_tracer(struct instance *instance, const char *tracer);
void instance_switch(struct instance *instance, bool on);
unsigned int instance_cpus(struct instance *instance);
uint64_t instance_size(struct instance *instance);
int instance_open_pages(struct instance *instance, unsigned int cpu);
struct buffer_counts instance_cpu_counts(struct instance *instance, unsigned int cpu);
struct buffer_counts instance_counts(struct instance *instance);

#endif
