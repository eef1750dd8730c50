// SPDX-License-Identifier: GPL-2.0
/* Following the steps of an expression through the types, to the offsets of a place */
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "record/watch/internal.h"

/* The widest value that the kernel takes a bit-field from */
#define WINDOW_MAX	8

/* Where a type is only declared, look for its definition in all units and files. */
static char *complete(struct sources *sources, const char *operand, struct ctype *type)
{
	char *spelling __free(free) = NULL;
	char *error;

	if (!type->is_incomplete)
		return NULL;
	spelling = format("%s %s", type->kind == CTYPE_UNION ? "union" : "struct",
			  type->name ?: "");
	error = sources_find_type(sources, spelling, type);
	if (error || !type->is_incomplete)
		return error;
	return format("%s needs %s, which is declared but not defined; %s", operand, spelling,
		      "name the file that defines it with --vmlinux");
}

/**
 * struct member_search - the state of a search for a member
 * @name: the member to look for
 * @seen: gets the names of the other members, for the error message
 * @nesting: the number of anonymous members that the search is inside
 * @member: the result, with its offset in the outermost type
 */
struct member_search {
	const char	*name;
	FILE		*seen;
	int		nesting;
	struct member	member;
};

static bool consider_member(void *data, const struct member *member)
{
	struct member_search *search = data;
	bool found;

	if (member->name && !strcmp(member->name, search->name)) {
		search->member = *member;
		return true;
	}
	if (member->name)
		fprintf(search->seen, " %s", member->name);
	if (member->name || !ctype_has_members(&member->type) || search->nesting == NESTING_MAX)
		return false;

	search->nesting++;
	found = ctype_each_member(&member->type, consider_member, search);
	search->nesting--;
	if (found)
		search->member.bit += member->bit;
	return found;
}

static char *take_member(struct sources *sources, const struct step *step, struct place *place)
{
	char *names __free(free) = NULL;
	struct member_search search = { .name = step->name };
	char *error = complete(sources, step->operand, &place->type);
	size_t size;
	bool found;

	if (error)
		return error;
	if (place->type.kind == CTYPE_POINTER)
		return format("%s is a pointer; write ->%s for a member of what it points to",
			      step->operand, step->name);
	if (!ctype_has_members(&place->type))
		return format("%s is not a struct or a union, so it has no member %s",
			      step->operand, step->name);

	search.seen = must_have(open_memstream(&names, &size));
	found = ctype_each_member(&place->type, consider_member, &search);
	fclose(search.seen);
	if (!found)
		return format("%s has no member %s; it has:%s", step->operand, step->name,
			      size ? names : " none");

	place->bit += search.member.bit;
	place->bits = search.member.bits;
	place->type = search.member.type;
	return NULL;
}

static char *follow(const struct step *step, struct place *place)
{
	const enum ctype_kind kind = place->type.kind;

	if (kind != CTYPE_POINTER && kind != CTYPE_ARRAY)
		return format("%s is not a pointer%s", step->operand,
			      ctype_has_members(&place->type) ? "; write '.' for its members" : "");
	place->type = ctype_inner(&place->type);
	if (kind == CTYPE_ARRAY)
		return NULL;

	if (place->type.kind == CTYPE_VOID)
		return format("%s points to void; name the type, as in '%s%s)->MEMBER'",
			      step->operand, "((struct TYPE *)", step->operand);
	if (place->type.kind == CTYPE_FUNCTION)
		return format("%s points to a function, which cannot be watched", step->operand);
	if (place->followed++ == POINTERS_MAX)
		return format("%s is one pointer too many: a watch follows up to %d", step->operand,
			      POINTERS_MAX);

	if (!place->in_register)
		place->pointers[place->pointer_count++] = place->bit / CHAR_BIT;
	place->in_register = false;
	place->bit = 0;
	return NULL;
}

/* Move @place on by as many objects of its type as the index of @step says. */
static char *advance(struct sources *sources, const struct step *step, struct place *place)
{
	char *error = complete(sources, step->operand, &place->type);
	uint64_t bits;

	if (!error && (__builtin_mul_overflow(place->type.size * CHAR_BIT, step->number, &bits) ||
		       __builtin_add_overflow(place->bit, bits, &place->bit) ||
		       place->bit > INT64_MAX))
		return format("index %" PRIu64 " is out of range for %s", step->number,
			      step->operand);
	return error;
}

static char *take_element(struct sources *sources, const struct step *step, struct place *place)
{
	const uint64_t length = place->type.length;

	if (place->type.kind != CTYPE_ARRAY && place->type.kind != CTYPE_POINTER)
		return format("%s is not an array or a pointer", step->operand);
	if (length && step->number >= length)
		return format("index %" PRIu64 " is out of range: %s has %" PRIu64 " element%s",
			      step->number, step->operand, length, plural(length));
	return follow(step, place) ?: advance(sources, step, place);
}

/* A cast does not convert. It takes the same memory, or the same register, for another type. */
static char *take_cast(struct sources *sources, const struct step *step, struct place *place)
{
	const struct ctype old = place->type;
	char *error;

	if (place->bits)
		return format("a bit-field cannot be cast, in %s", step->operand);
	error = sources_find_type(sources, step->name, &place->type);
	if (error)
		return error;
	for (uint64_t i = 0; i < step->number; i++)
		place->type = ctype_pointer_to(&place->type);

	if (place->in_register && place->type.kind != CTYPE_POINTER)
		return format("an argument or a result must be cast to a pointer, as in '(%s *)%s'",
			      step->name, step->operand);
	/* In C this would be the address of the memory, and not a pointer that is stored there. */
	if (step->number && (old.kind == CTYPE_ARRAY || ctype_has_members(&old)))
		return format("the cast to %s * in %s is on %s; leave out the '*'",
			      step->name, step->operand,
			      old.kind == CTYPE_ARRAY ? "an array" : "a struct or a union");
	return NULL;
}

/* Whether a value of @type is passed in exactly one general register */
static bool takes_one_register(const struct ctype *type)
{
	return type->size && type->size <= type->catalog->word_size;
}

/* Set @place to the root of @expression. Its type has no catalog if only a cast gives it. */
char *layout_begin(const struct expression *expression, const struct root *root,
		   struct place *place)
{
	const struct entity *entity = &root->entity;
	const unsigned int argument = expression->argument;
	const char *symbol = expression->symbol;

	*place = (struct place){ .in_register = expression->root != ROOT_VARIABLE };
	if (!entity->found)
		return NULL;
	place->type = entity->type;
	if (expression->root == ROOT_RESULT && entity->type.kind == CTYPE_VOID)
		return format("%s returns nothing", symbol);
	if (expression->root != ROOT_ARGUMENT)
		return NULL;

	if (argument > entity->arg_count)
		return format("%s has %u argument%s, so there is no arg%u", symbol,
			      entity->arg_count, plural(entity->arg_count), argument);
	/* The kernel counts registers. A large result may take one for its hidden address. */
	if (entity->type.size > 2ULL * entity->type.catalog->word_size)
		return format("%s returns a large value, so the register of arg%u is not known",
			      symbol, argument);
	for (unsigned int i = 0; i + 1 < argument; i++) {
		if (!takes_one_register(&entity->args[i]))
			return format("arg%u of %s does not take one register, %s", i + 1, symbol,
				      "so those of the later arguments are not known");
	}
	place->type = entity->args[argument - 1];
	return NULL;
}

char *layout_walk(struct sources *sources, const struct step *steps, size_t count,
		  struct place *place)
{
	char *error = NULL;

	for (const struct step *step = steps; step < steps + count && !error; step++) {
		/* A variable with no known type is an array of the type that the cast gives. */
		if (step->kind == STEP_INDEX && !place->type.catalog) {
			error = take_cast(sources, step + 1, place) ?:
				advance(sources, step, place);
			step++;
		} else if (step->kind == STEP_INDEX) {
			error = take_element(sources, step, place);
		} else if (step->kind == STEP_CAST) {
			error = take_cast(sources, step, place);
		} else if (step->kind == STEP_FOLLOW) {
			error = follow(step, place);
		} else if (place->in_register && ctype_has_members(&place->type)) {
			error = format("%s is passed by value, so it has no address",
				       step->operand);
		} else {
			error = take_member(sources, step, place);
		}
	}
	return error;
}

/* Check that the @place that @text has led to is some bytes of memory. */
char *layout_end(struct sources *sources, const char *text, struct place *place)
{
	char *error;

	if (place->in_register)
		return format("%s is not in memory; name a member of what it points to", text);
	error = complete(sources, text, &place->type);
	if (!error && !place->type.size)
		return format("%s has no known size; name an element or a member of it", text);
	return error;
}

/**
 * layout_window - find the smallest aligned value that holds a bit-field
 * @place: the bit-field
 * @address: the address of the object that it is in
 * @offset: receives the offset of the value in that object
 * @length: receives its length
 * @mask: receives the bits of the field in the value, or 0 if that is all of them
 *
 * Return: false if there is none, which can happen in a packed struct.
 */
bool layout_window(const struct place *place, uint64_t address, uint64_t *offset, uint64_t *length,
		   uint64_t *mask)
{
	const uint64_t byte = place->bit / CHAR_BIT;

	for (*length = 1; *length <= WINDOW_MAX; *length *= 2) {
		const uint64_t before = (address + byte) % *length, width = *length * CHAR_BIT;
		uint64_t shift = before * CHAR_BIT + place->bit % CHAR_BIT;

		if (before > byte || shift + place->bits > width)
			continue;
		if (place->type.catalog->big_endian)
			shift = width - shift - place->bits;
		*offset = byte - before;
		*mask = place->bits == width ? 0 : ((UINT64_C(1) << place->bits) - 1) << shift;
		return true;
	}
	return false;
}
