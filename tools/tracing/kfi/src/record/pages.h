/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of the ring buffer, which a trace.dat holds as they are */
#ifndef KFI_PAGES_H
#define KFI_PAGES_H

#include <kbuffer.h>

#include "util/base.h"

/**
 * struct page_format - what the kernel's pages look like
 * @size: their bytes
 * @long_size: the bytes of the kernel's long, which need not be ours
 * @kbuffer: for walking the records of one
 */
struct page_format {
	unsigned int	size;
	unsigned int	long_size;
	struct kbuffer	*kbuffer;
};

bool page_format_init(struct page_format *layout, unsigned int size, char *header_page);
void page_format_free(struct page_format *layout);

void *page_alloc(const struct page_format *layout);
size_t page_header_size(const struct page_format *layout);
uint64_t page_time(const void *page);
size_t page_used(const struct page_format *layout, const void *page);
void page_set_used(const struct page_format *layout, void *page, size_t used);
uint64_t page_records(const struct page_format *layout, void *page, uint64_t *last_time);
void page_drop_start(const struct page_format *layout, void *page, size_t bytes);
void page_mark_gap(const struct page_format *layout, void *page, uint64_t lost);
bool page_add_record(const struct page_format *layout, void *page, const void *data, size_t size);

#endif
