/* SPDX-License-Identifier: GPL-2.0 */
/* All that a trace.dat has besides the kernel's pages */
#ifndef KFI_HEAD_H
#define KFI_HEAD_H

#include <tracefs.h>

#include "record/pages.h"
#include "util/options.h"

/**
 * struct bytes - a piece of the file
 * @data: to free
 * @size: the number of bytes
 */
struct bytes {
	char	*data;
	size_t	size;
};

static inline void cleanup_bytes(struct bytes *bytes)
{
	free(bytes->data);
}

struct bytes head_formats(struct tracefs_instance *instance, const char *events);
bool head_page_format(const char *formats, size_t size, struct page_format *layout);
struct bytes head_names(const char *symbols, const char *printk_formats, const char *tasks);
struct bytes head_index(uint64_t at, const uint64_t *sizes, unsigned int cpus, const char *clock,
			const struct page_format *layout);
struct bytes head_notes(const struct words *notes, uint64_t time, const struct page_format *layout);

#endif
