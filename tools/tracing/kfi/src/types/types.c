// SPDX-License-Identifier: GPL-2.0
/* Opening the sources of prototypes, and finding the one that is a function's for sure */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <json-c/linkhash.h>
#include <string.h>

#include "types/internal.h"

#define RUNNING_BTF	"/sys/kernel/btf/"

/* KASLR moves the kernel by whole pages, so a function keeps these bits of its address. */
#define PAGE_OFFSET	0xfff

/**
 * struct types - the sources, and what has been read from them
 * @given: by name, each struct prototype that a trace has brought along
 * @definitions: by name, a list of struct definition
 * @made: by struct definition, and by whether it is for a clone, each prototype read so far
 * @files: the files with DWARF, each a struct debug_file
 * @btfs: each struct btf
 * @running: the BTF of the running kernel, or NULL
 * @misfits: the functions that a vmlinux has at another address than the trace does
 */
struct types {
	struct lh_table	*given;
	struct lh_table	*definitions;
	struct map	made;
	struct map	files;
	struct map	btfs;
	struct btf	*running;
	uint64_t	misfits;
};

static void free_given(struct lh_entry *entry)
{
	free(lh_entry_k(entry));
	prototype_free(lh_entry_v(entry));
}

static void free_definitions(struct lh_entry *entry)
{
	for (struct definition *next, *each = lh_entry_v(entry); each; each = next) {
		next = each->next;
		free(each);
	}
}

struct types *types_new(void)
{
	struct types *types = must_have(calloc(1, sizeof(*types)));

	types->given = must_have(lh_kchar_table_new(64, free_given));
	types->definitions = must_have(lh_kchar_table_new(64, free_definitions));
	libbpf_set_print(NULL);
	return types;
}

static void free_made(void *prototype)
{
	prototype_free(prototype);
}

static void free_file(void *file)
{
	cleanup_debug_file(file);
	free(file);
}

static void free_btf(void *btf)
{
	btf__free(btf);
}

void types_free(struct types *types)
{
	if (!types)
		return;
	lh_table_free(types->given);
	lh_table_free(types->definitions);
	map_free(&types->made, free_made);
	map_free(&types->files, free_file);
	map_free(&types->btfs, free_btf);
	free(types);
}

/* This takes @prototype over. The first one for a name stays. */
void types_add(struct types *types, const char *name, struct prototype *prototype)
{
	if (lh_table_lookup_entry(types->given, name))
		prototype_free(prototype);
	else if (lh_table_insert(types->given, format("%s", name), prototype))
		must_have(NULL);
}

void types_define(struct types *types, const char *name, const struct definition *definition)
{
	struct definition *copy = must_have(malloc(sizeof(*copy))), *first;

	*copy = *definition;
	if (lh_table_lookup_ex(types->definitions, name, (void **)&first)) {
		copy->next = first->next;
		first->next = copy;
	} else if (lh_table_insert(types->definitions, name, copy)) {
		must_have(NULL);
	}
}

static struct btf *add_btf(struct types *types, const char *path, struct btf *base)
{
	struct btf *btf = btf__parse_split(path, base);

	if (libbpf_get_error(btf))
		return NULL;
	map_put(&types->btfs, (uintptr_t)btf, 0, btf);
	define_from_btf(types, btf);
	return btf;
}

/* Add a vmlinux or a module that has DWARF, or the BTF of a kernel, raw or in its vmlinux. */
void types_add_file(struct types *types, const char *path)
{
	struct debug_file *file = map_get_or_make(&types->files, types->files.count, 0,
						  sizeof(*file));
	char *error __free(free) = debug_open(path, file);

	if (!error)
		define_from_dwarf(types, file);
	else if (file->module || !add_btf(types, path, NULL))
		die("%s", error);
}

/* Add the BTF of the running kernel if @module is NULL, and after that the BTF of a module. */
void types_add_running(struct types *types, const char *module)
{
	char *path __free(free) = format(RUNNING_BTF "%s", module ?: "vmlinux");

	if (!module)
		types->running = add_btf(types, path, NULL);
	else if (types->running)
		add_btf(types, path, types->running);
}

bool types_has_source(const struct types *types)
{
	return lh_table_length(types->definitions);
}

uint64_t types_misfits(const struct types *types)
{
	return types->misfits;
}

/* A clone may have lost any argument, and its result. But it has not gained a way to fail. */
static struct prototype *prototype_of_clone(struct prototype *source)
{
	struct prototype *clone = prototype_new();

	clone->nr_args = ARGS_MAX;
	if (!type_can_fail(source->result.type))
		clone->result.type = source->result.type == TYPE_VOID ? TYPE_VOID : TYPE_OTHER;
	prototype_free(source);
	return clone;
}

static const struct prototype *read_once(struct types *types, const struct definition *definition,
					 bool is_clone)
{
	struct prototype *prototype = map_get(&types->made, (uintptr_t)definition, is_clone);

	if (!prototype) {
		prototype = definition->read(definition);
		prototype = is_clone ? prototype_of_clone(prototype) : prototype;
		map_put(&types->made, (uintptr_t)definition, is_clone, prototype);
	}
	return prototype;
}

static bool agree(const struct prototype *a, const struct prototype *b)
{
	char *first __free(free) = prototype_encode("", a);
	char *second __free(free) = prototype_encode("", b);

	return !strcmp(first, second);
}

/* Of the functions called @name, those that may be at @address must all be alike. */
static const struct prototype *find_defined(struct types *types, const char *name, uint64_t address,
					    bool is_clone)
{
	const struct prototype *found = NULL;
	struct definition *first = NULL;

	lh_table_lookup_ex(types->definitions, name, (void **)&first);
	for (const struct definition *each = first; each; each = each->next) {
		const struct prototype *prototype;

		if (address && each->address && ((address ^ each->address) & PAGE_OFFSET))
			continue;
		prototype = read_once(types, each, is_clone);
		if (found && !agree(found, prototype))
			return NULL;
		found = prototype;
	}
	types->misfits += first && !found;
	return found;
}

/**
 * types_find - look up a function
 * @types: the sources
 * @name: its symbol
 * @address: where the traced kernel had it, or 0
 *
 * Return: its prototype, which lives as long as @types; or NULL if there is none, or a doubt.
 */
const struct prototype *types_find(struct types *types, const char *name, uint64_t address)
{
	char *source __free(free) = source_name(name);
	const char *syscall = syscall_of(name);
	void *given;

	if (lh_table_lookup_ex(types->given, name, &given))
		return given;

	/* The records of such an entry point have the arguments of the call, and not its own. */
	if (syscall && skip_prefix(name, "__")) {
		char *body __free(free) = format("__do_sys_%s", syscall);

		return strstr(name, "_ia32_") || strstr(name, "_compat_") ? NULL :
		       find_defined(types, body, 0, false);
	}
	return find_defined(types, source, address, strcmp(source, name) != 0);
}
