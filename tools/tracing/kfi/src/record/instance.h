/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_INSTANCE_H
#define KFI_INSTANCE_H

#include "record/tracing.h"

/**
 * struct instance - a trace buffer
 * @name: under instances/; whoever creates or removes it must be its only user
 * @handle: for libtracefs
 */
struct instance {
	const char		*name;
	struct tracefs_instance	*handle;
};

/**
 * struct buffer_counts - records, of one CPU or of all
 * @waiting: in the buffer
 * @read: taken out of the buffer
 * @overwritten: replaced by newer ones before they were read
 * @refused: never written, for lack of room
 */
struct buffer_counts {
	uint64_t	waiting;
	uint64_t	read;
	uint64_t	overwritten;
	uint64_t	refused;
};

bool instance_remove(struct instance *instance);
void instance_claim(struct instance *instance);
void instance_create(struct instance *instance, uint64_t kb_per_cpu);
void instance_resize(struct instance *instance, uint64_t kb_per_cpu);
char *instance_try(struct instance *instance, const char *file, const char *value);
void instance_set_tracer(struct instance *instance, const char *tracer);
void instance_switch(struct instance *instance, bool on);
unsigned int instance_cpus(struct instance *instance);
uint64_t instance_size(struct instance *instance);
int instance_open_pages(struct instance *instance, unsigned int cpu);
struct buffer_counts instance_cpu_counts(struct instance *instance, unsigned int cpu);
struct buffer_counts instance_counts(struct instance *instance);

#endif
