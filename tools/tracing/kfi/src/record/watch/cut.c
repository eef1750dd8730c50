// SPDX-License-Identifier: GPL-2.0
/* Cutting a place into requests that the kernel accepts, and that cover no neighbour */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "record/watch/internal.h"

/* One debug register covers up to 8 bytes, and a longer request is a multiple of 4 bytes. */
#define REGISTER_BYTES	8
#define RANGE_UNIT	4
/* The debug registers that most CPUs have, and the most that any CPU has */
#define USUAL_REGISTERS	4
#define REGISTERS_MAX	16

/* Returns the length of the longest naturally aligned piece at @address, up to @size bytes. */
static uint64_t piece_at(uint64_t address, uint64_t size, uint64_t widest)
{
	uint64_t piece = widest;

	while (piece > size || address % piece)
		piece /= 2;
	return piece;
}

/* Returns the length of the first request for the @size bytes at @address. */
static uint64_t request_at(uint64_t address, uint64_t size)
{
	const uint64_t length = size - size % RANGE_UNIT;

	if (length <= REGISTER_BYTES || address % RANGE_UNIT)
		return piece_at(address, size, REGISTER_BYTES);
	return length;
}

/* Count the debug registers that a range needs. The count stops just above REGISTERS_MAX. */
static unsigned int registers_for(uint64_t address, uint64_t size)
{
	unsigned int count = 0;

	for (uint64_t done = 0; done < size && count <= REGISTERS_MAX; count++)
		done += piece_at(address + done, size - done, REGISTER_BYTES);
	return count;
}

/* Returns the address of the object that has the place. One on the heap is aligned to 8. */
static uint64_t object_address(const struct translation *translation)
{
	if (translation->expression.root != ROOT_VARIABLE || translation->place.pointer_count)
		return 0;
	return translation->root.entity.address;
}

/* Add the request for the @length bytes at @offset in the last object, and the @mask if any. */
static struct watch_part *add_part(const struct translation *translation, struct watch *watch,
				   uint64_t offset, uint64_t length, uint64_t mask)
{
	const struct expression *expression = &translation->expression;
	const struct place *place = &translation->place;
	const char *module = translation->root.module;
	const uint64_t first = place->pointer_count ? place->pointers[0] : offset;
	struct watch_part *part;
	size_t size;
	FILE *head;

	watch->parts = grow_array(watch->parts, watch->count, sizeof(*part));
	part = &watch->parts[watch->count++];
	*part = (struct watch_part){};

	head = must_have(open_memstream(&part->head, &size));
	fprintf(head, "%s%s%s%s", module ?: "", module ? ":" : "", expression->symbol,
		expression->suffix);
	/* Directly after FUNC(), the kernel would take a "->" for the first offset. */
	if (first || (place->pointer_count && expression->root != ROOT_VARIABLE))
		fprintf(head, "+%" PRIu64, first);
	for (unsigned int i = 1; i <= place->pointer_count; i++)
		fprintf(head, "->%" PRIu64, i < place->pointer_count ? place->pointers[i] : offset);
	fprintf(head, "/%" PRIu64, length);
	if (mask)
		fprintf(head, "&0x%" PRIx64, mask);
	must_have(fclose(head) ? NULL : part->head);
	return part;
}

static char *add_bit_field(const struct translation *translation, struct watch *watch)
{
	const char *text = translation->expression.text;
	uint64_t offset, length, mask;
	struct watch_part *part;

	if (!layout_window(&translation->place, object_address(translation), &offset, &length,
			   &mask))
		return format("%s is a bit-field that no aligned 8 bytes hold; %s", text,
			      "watch its bytes by their offsets");

	part = add_part(translation, watch, offset, length, mask);
	part->name = format("%s", text);
	piece_add(part, 0, format("%s", text), &translation->place.type);
	return NULL;
}

/* Add the request for the @length bytes that are @start bytes into the place. */
static void add_bytes(const struct translation *translation, struct watch *watch, uint64_t start,
		      uint64_t length)
{
	const struct ctype *type = &translation->place.type;
	const uint64_t offset = translation->place.bit / CHAR_BIT + start;
	const uint64_t address = object_address(translation) + offset;
	struct watch_part *part = add_part(translation, watch, offset, length, 0);
	const char *text = translation->expression.text;

	part->name = length == type->size ? format("%s", text) : format("%s+%" PRIu64, text, start);
	for (uint64_t done = 0, piece; done < length; done += piece) {
		piece = piece_at(address + done, length - done, type->catalog->word_size);
		piece_add_within(part, done, text, type, start + done, piece);
	}
}

/* A misaligned place becomes several requests, since a wider one would watch its neighbours. */
char *cut_into_parts(const struct translation *translation, struct watch *watch)
{
	const struct place *place = &translation->place;
	const uint64_t address = object_address(translation) + place->bit / CHAR_BIT;
	const char *text = translation->expression.text;
	const uint64_t size = place->type.size;
	unsigned int registers;

	if (place->bits)
		return add_bit_field(translation, watch);

	registers = registers_for(address, size);
	if (registers > REGISTERS_MAX)
		return format("%s has %" PRIu64 " bytes, %s; name a member or an element of it",
			      text, size, "more than any CPU can watch");

	for (uint64_t done = 0, length; done < size; done += length) {
		length = request_at(address + done, size - done);
		add_bytes(translation, watch, done, length);
	}

	/* Each request through a variable also watches that variable. */
	if (place->pointer_count && translation->expression.root == ROOT_VARIABLE)
		registers += watch->count;
	if (registers > USUAL_REGISTERS)
		warning("%s takes %u debug registers, and most CPUs have %d", text, registers,
			USUAL_REGISTERS);
	return NULL;
}
