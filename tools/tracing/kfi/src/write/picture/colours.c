// SPDX-License-Identifier: GPL-2.0
/* The colours of boxes. All are light enough for black text. */
#include "write/picture/picture.h"

static uint32_t blend(uint32_t from, uint32_t to, double share)
{
	uint32_t colour = 0;

	for (int shift = 0; shift < 24; shift += 8) {
		double first = from >> shift & 0xff, last = to >> shift & 0xff;

		colour |= (uint32_t)(first + (last - first) * share) << shift;
	}
	return colour;
}

/* Returns a warm colour that depends only on @name, so it is the same in every picture. */
uint32_t colour_of_name(const char *name)
{
	uint32_t hash = 2166136261U;

	for (; *name; name++)
		hash = (hash ^ (unsigned char)*name) * 16777619U;
	return blend(0xf4895a, 0xfbd66b, (hash >> 8 & 0xff) / 255.0);
}

uint32_t colour_of_call(const char *name, bool in_interrupt, uint64_t off_cpu, uint64_t total)
{
	if (in_interrupt)
		return COLOUR_INTERRUPT;
	return off_cpu > total - total / 10 ? COLOUR_ASLEEP : colour_of_name(name);
}

/* Returns blue for time that has disappeared, grey for no change, and red for new time. */
uint32_t colour_of_change(uint64_t before, uint64_t after)
{
	double change = (double)(excess(before, after) + excess(after, before));

	return blend(0xe9e9e9, after > before ? 0xf0604d : 0x4f9ae6,
		     change / (double)(max_u64(before, after) ?: 1));
}
