// SPDX-License-Identifier: GPL-2.0
/* What is the same for DWARF and for BTF: the names of types, and types that share a name */
#include <bpf/btf.h>
#include <string.h>

#include "types/catalog/internal.h"

void catalog_close(struct catalog *catalog)
{
	cleanup_debug_file(&catalog->file);
	btf__free(catalog->btf);
	free(catalog->path);
	free(catalog->module);
	*catalog = (struct catalog){};
}

char *catalog_variable(const struct catalog *catalog, const char *name, struct entity *variable)
{
	*variable = (struct entity){};
	return catalog->ops->variable(catalog, name, variable);
}

char *catalog_function(const struct catalog *catalog, const char *name, struct entity *function)
{
	*function = (struct entity){};
	return catalog->ops->function(catalog, name, function);
}

/* Returns what a pointer points to, or the element of an array. */
struct ctype ctype_inner(const struct ctype *type)
{
	struct ctype inner = *type;

	if (!type->stars)
		return type->catalog->ops->inner(type);
	if (!--inner.stars)
		type->catalog->ops->describe(&inner);
	return inner;
}

struct ctype ctype_pointer_to(const struct ctype *type)
{
	return (struct ctype){
		.catalog = type->catalog, .kind = CTYPE_POINTER, .size = type->catalog->word_size,
		.stars = type->stars + 1, .id = type->id, .die = type->die,
		.dimension = type->dimension,
	};
}

/* Call @take for each direct member of a struct or a union. Returns whether it ended the walk. */
bool ctype_each_member(const struct ctype *type, member_fn take, void *data)
{
	return type->catalog->ops->each_member(type, take, data);
}

/* Call @take for each constant of an enum. */
void ctype_each_constant(const struct ctype *type, constant_fn take, void *data)
{
	type->catalog->ops->each_constant(type, take, data);
}

/* Returns a number that all spellings of an integer type share, or 0 for another name. */
static unsigned int integer_key(const char *name)
{
	enum { INT = 1, SIGNED = 2, UNSIGNED = 4, CHAR = 8, SHORT = 16, LONG = 32 };
	static const char * const words[] = {
		"int", "signed", "unsigned", "char", "short", "long",
	};
	unsigned int key = 0;

	for (size_t length, i; *name; name += length + strspn(name + length, " ")) {
		length = strcspn(name, " ");
		for (i = 0; i < ARRAY_SIZE(words); i++) {
			if (skip_prefix(name, words[i]) == name + length)
				break;
		}
		if (i == ARRAY_SIZE(words))
			return 0;
		/* Only "long" can come twice, and it has the top bit. */
		key += 1U << i;
	}
	return key & CHAR ? key : (key | INT) & ~SIGNED;
}

/* gcc says "long unsigned int" where clang and most people say "unsigned long". */
bool is_same_integer(const char *a, const char *b)
{
	return !strcmp(a, b) || (integer_key(a) && integer_key(a) == integer_key(b));
}

static bool hash_member(void *data, const struct member *member)
{
	uint64_t *hash = data;

	for (const char *at = member->name; at && *at; at++)
		*hash = *hash * 31 + *at;
	*hash = *hash * 31 + member->bit;
	return false;
}

/**
 * struct choice_of_type - the result of a search for a type
 * @type: the first complete type that was found, or else an incomplete one
 * @hash: a summary of the size and the members of @type
 * @found: @type is valid
 * @ambiguous: another type of the name has another layout
 */
struct choice_of_type {
	struct ctype	type;
	uint64_t	hash;
	bool		found;
	bool		ambiguous;
};

static void consider_type(void *data, const struct ctype *type)
{
	struct choice_of_type *choice = data;
	uint64_t hash = type->size;

	if (ctype_has_members(type) && !type->is_incomplete)
		ctype_each_member(type, hash_member, &hash);

	if (!choice->found || choice->type.is_incomplete)
		*choice = (struct choice_of_type){ *type, hash, true, false };
	else if (!type->is_incomplete)
		choice->ambiguous |= hash != choice->hash;
}

/* @spelling is as in "struct inode", "unsigned long" or "pid_t", with single blanks. */
char *catalog_type(const struct catalog *catalog, const char *spelling, struct ctype *type,
		   bool *found)
{
	static const char * const tags[] = {
		[TAG_STRUCT] = "struct ", [TAG_UNION] = "union ", [TAG_ENUM] = "enum ",
	};
	struct choice_of_type choice = {};
	struct type_search search = { TAG_NONE, spelling, consider_type, &choice };

	for (enum type_tag tag = TAG_STRUCT; tag <= TAG_ENUM; tag++) {
		if (skip_prefix(spelling, tags[tag])) {
			search.tag = tag;
			search.name = skip_prefix(spelling, tags[tag]);
		}
	}
	if (!strcmp(spelling, "void"))
		consider_type(&choice, &(struct ctype){ .catalog = catalog, .kind = CTYPE_VOID });
	else
		catalog->ops->each_type(catalog, &search);

	*type = choice.type;
	*found = choice.found;
	if (choice.ambiguous)
		return format("%s is ambiguous: %s has different types of that name; %s", spelling,
			      catalog->path, "give the watch in offsets");
	return NULL;
}

/**
 * struct constant_search - a search through all enums
 * @name: the constant to look for
 * @value: its value
 * @found: @value is valid
 * @ambiguous: two enums give it different values
 */
struct constant_search {
	const char	*name;
	int64_t		value;
	bool		found;
	bool		ambiguous;
};

static void consider_constant(void *data, const char *name, int64_t value)
{
	struct constant_search *search = data;

	if (strcmp(name, search->name) != 0)
		return;
	search->ambiguous |= search->found && value != search->value;
	search->value = value;
	search->found = true;
}

static void consider_enum(void *search, const struct ctype *type)
{
	ctype_each_constant(type, consider_constant, search);
}

/* Returns false, and leaves *@value alone, unless @type is an enum that has the constant @name. */
bool ctype_constant(const struct ctype *type, const char *name, int64_t *value)
{
	struct constant_search search = { .name = name };

	if (type->kind == CTYPE_ENUM)
		ctype_each_constant(type, consider_constant, &search);
	if (search.found)
		*value = search.value;
	return search.found;
}

char *catalog_constant(const struct catalog *catalog, const char *name, int64_t *value, bool *found)
{
	struct constant_search search = { .name = name };

	catalog->ops->each_type(catalog,
				&(struct type_search){ TAG_ENUM, NULL, consider_enum, &search });
	*value = search.value;
	*found = search.found;
	if (search.ambiguous)
		return format("%s is ambiguous: %s has different values for it; give the number",
			      name, catalog->path);
	return NULL;
}
