// SPDX-License-Identifier: GPL-2.0
/* The C name and the kind of value of each piece of a watch, and their labels in a trace */
#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "record/watch/internal.h"

/* The longest name that a record holds */
#define RECORD_NAME_MAX	63

static enum value_kind kind_of(const struct ctype *type)
{
	switch (type ? type->kind : CTYPE_OTHER) {
	case CTYPE_INTEGER:
		if (type->name && !strcmp(type->name, "char"))
			return VALUE_CHAR;
		return type->is_signed ? VALUE_SIGNED : VALUE_UNSIGNED;
	case CTYPE_BOOL:
		return VALUE_BOOL;
	case CTYPE_ENUM:
		return VALUE_ENUM;
	case CTYPE_POINTER:
		return VALUE_POINTER;
	default:
		return VALUE_UNKNOWN;
	}
}

static void add_constant(void *data, const char *name, int64_t value)
{
	struct watch_piece *piece = data;

	piece->constants = grow_array(piece->constants, piece->constant_count,
				      sizeof(*piece->constants));
	piece->constants[piece->constant_count++] =
		(struct enumerator){ format("%s", name), value };
}

/* This takes @name over. @type is NULL if the piece is not one value. */
void piece_add(struct watch_part *part, uint64_t offset, char *name, const struct ctype *type)
{
	struct watch_piece *piece;

	part->pieces = grow_array(part->pieces, part->piece_count, sizeof(*piece));
	piece = &part->pieces[part->piece_count++];
	*piece = (struct watch_piece){ .offset = offset, .name = name, .kind = kind_of(type) };
	if (piece->kind == VALUE_ENUM)
		ctype_each_constant(type, add_constant, piece);
}

/**
 * struct descent - the way from an object down to the smallest part that holds a piece
 * @type: the type of the part so far
 * @path: the steps to it, as in ".table[2]"
 * @start: the offset of the piece in it
 * @length: the length of the piece
 */
struct descent {
	struct ctype	type;
	char		*path;
	uint64_t	start;
	uint64_t	length;
};

static bool enter(struct descent *descent, const struct ctype *type, uint64_t offset,
		  const char *step)
{
	char *earlier = descent->path;

	if (offset > descent->start || descent->start + descent->length > offset + type->size)
		return false;
	descent->path = format("%s%s", earlier, step);
	descent->start -= offset;
	descent->type = *type;
	free(earlier);
	return true;
}

static bool enter_member(void *descent, const struct member *member)
{
	char *step __free(free) = format("%s%s", member->name ? "." : "", member->name ?: "");

	return !member->bits && enter(descent, &member->type, member->bit / CHAR_BIT, step);
}

/* Of a union, this takes the first member that holds the piece. */
static bool descend(struct descent *descent)
{
	char *step __free(free) = NULL;
	const struct ctype outer = descent->type;
	struct ctype element;
	uint64_t index;

	if (ctype_has_members(&outer))
		return ctype_each_member(&outer, enter_member, descent);
	if (outer.kind != CTYPE_ARRAY)
		return false;

	element = ctype_inner(&outer);
	index = descent->start / (element.size ?: 1);
	step = format("[%" PRIu64 "]", index);
	return enter(descent, &element, index * element.size, step);
}

/*
 * Add the piece that is the @length bytes at @start in the object @name. It is named for the
 * member or element that it is, unless it is all of the object. So an atomic_t keeps its name,
 * and has the value of the int within.
 */
void piece_add_within(struct watch_part *part, uint64_t offset, const char *name,
		      const struct ctype *type, uint64_t start, uint64_t length)
{
	char *whole __free(free) = NULL;
	struct descent descent = { *type, format("%s", ""), start, length };
	bool is_exact;

	for (int i = 0; i < NESTING_MAX && descend(&descent); i++)
		;
	is_exact = descent.type.size == length;
	whole = format(*name == '*' && *descent.path ? "(%s)%s" : "%s%s", name, descent.path);
	free(descent.path);

	if (length == type->size)
		piece_add(part, offset, format("%s", name), is_exact ? &descent.type : NULL);
	else if (is_exact)
		piece_add(part, offset, format("%s", whole), &descent.type);
	else
		piece_add(part, offset, format("%s+%" PRIu64, whole, descent.start), NULL);
}

/* Returns the kernel's name for the piece that is @offset bytes after the one called @first. */
static char *record_name_at(const char *first, uint64_t offset)
{
	char *rest __free(free) = NULL;
	const size_t symbol = strcspn(first, "@(+-");
	const char *plus = strrchr(first, '+'), *last = strrchr(first, '>') ?: plus;

	if (!offset)
		return format("%s", first);
	if (last)
		rest = format("%.*s%" PRIu64, (int)(last + 1 - first - symbol), first + symbol,
			      (uint64_t)strtoull(last + 1, NULL, 10) + offset);
	else
		rest = format("%s+%" PRIu64, first + symbol, offset);

	/* A name that is too long loses the end of its symbol. */
	return format("%.*s%s", (int)min_u64(symbol, excess(RECORD_NAME_MAX, strlen(rest))), first,
		      rest);
}

/* Add a label for each piece of @part, which the kernel calls @record_name. */
void watch_label(const struct watch_part *part, const char *record_name, struct labels *labels)
{
	for (size_t i = 0; i < part->piece_count; i++) {
		char *name __free(free) = record_name_at(record_name, part->pieces[i].offset);
		const struct watch_piece *piece = &part->pieces[i];
		struct label *label = labels_add(labels, name, piece->name, piece->kind);

		for (size_t j = 0; j < piece->constant_count; j++)
			label_add_constant(label, piece->constants[j].name,
					   piece->constants[j].value);
	}
}

void cleanup_watch_part(struct watch_part *part)
{
	for (size_t i = 0; i < part->piece_count; i++) {
		for (size_t j = 0; j < part->pieces[i].constant_count; j++)
			free(part->pieces[i].constants[j].name);
		free(part->pieces[i].constants);
		free(part->pieces[i].name);
	}
	free(part->pieces);
	free(part->head);
	free(part->name);
}
