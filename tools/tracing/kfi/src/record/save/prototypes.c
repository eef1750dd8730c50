// SPDX-License-Identifier: GPL-2.0
/*
 * Putting the prototypes of the recorded functions into a trace, so that its reader needs
 * no file of the traced kernel. They go among the symbols; see read/stream/unloaded.h.
 */
#include <inttypes.h>
#include <json-c/linkhash.h>
#include <stdio.h>
#include <string.h>

#include "read/read.h"
#include "record/save/internal.h"

/* A line of kallsyms. @module is NULL for the kernel itself. */
struct symbol {
	uint64_t	address;
	char		*name;
	char		*module;
};

static bool has_values(const struct instance *instance)
{
	static const char * const statements[] = {
		"\n  option args", "\n  option result", "\n  filter failed",
		"\n  trigger stop failed",
	};
	char *config __free(free) = tracing_try_read(instance->handle, "kfi/config");

	for (size_t i = 0; config && i < ARRAY_SIZE(statements); i++) {
		if (strstr(config, statements[i]))
			return true;
	}
	return false;
}

/*
 * If the records will have values, or the recording @has_points of kptrace, open the
 * user's @debug_files or else the BTF of the kernel. This exits if a file has no types.
 */
void save_open_types(struct save *save, const struct words *debug_files, bool has_points)
{
	const bool has_calls = has_values(save->instance);

	if (!has_calls && !has_points)
		return;

	save->types = types_new();
	for (size_t i = 0; i < debug_files->count; i++)
		types_add_file(save->types, debug_files->list[i]);
	types_add_running(save->types, NULL);

	/* Without a source only system calls have prototypes, and kptrace does not need those. */
	if (!has_calls && !types_has_source(save->types)) {
		types_free(save->types);
		save->types = NULL;
	}
}

/* Take the next function from *@rest, which is cut into words. Returns false at the end. */
static bool next_function(char **rest, struct symbol *symbol)
{
	for (char *line; (line = strsep(rest, "\n"));) {
		symbol->address = strtoull(line, &line, 16);
		if (strlen(line) < 4 || !strchr("tTwW", line[1]) || strchr(line, ':'))
			continue;
		line += 3;
		symbol->name = strsep(&line, "\t ");
		symbol->module = line && *line == '[' ? strsep(&line, "]") + 1 : NULL;
		return true;
	}
	return false;
}

/* The functions of an unloaded module are among the slots, and may be listed a second time. */
static bool is_in_slots(const struct symbol *symbol)
{
	return symbol->address >= UNLOADED_SLOT(0) && symbol->address < PROTOTYPE_SLOT(0);
}

/* Returns the names in @symbols. The value of one is NULL if two functions have it. */
static struct lh_table *count_names(char *symbols)
{
	struct lh_table *names = must_have(lh_kchar_table_new(1024, NULL));
	struct symbol symbol;

	while (next_function(&symbols, &symbol)) {
		struct lh_entry *entry = lh_table_lookup_entry(names, symbol.name);

		if (entry && !is_in_slots(&symbol))
			entry->v = NULL;
		else if (!is_in_slots(&symbol) && lh_table_insert(names, symbol.name, symbol.name))
			must_have(NULL);
	}
	return names;
}

static void add_syscall(struct types *types, const char *name)
{
	char *file __free(free) = NULL, *text __free(free) = NULL;

	/* The entry points for 32-bit programs may split an argument in two. */
	if (!skip_prefix(name, "__x64_sys_") && !skip_prefix(name, "__arm64_sys_"))
		return;
	file = format("events/syscalls/sys_enter_%s/format", syscall_of(name));
	text = tracing_try_read(NULL, file);
	if (text)
		types_add(types, name, prototype_of_syscall_format(text));
}

static void put_prototypes(FILE *out, struct types *types, char *used, struct lh_table *names)
{
	const char *module = "";
	struct symbol symbol;
	size_t count = 0;

	while (next_function(&used, &symbol)) {
		char *encoded __free(free) = NULL;
		const struct prototype *prototype;
		void *is_unique;

		/* A reader finds a prototype by its name. */
		if (lh_table_lookup_ex(names, symbol.name, &is_unique) && !is_unique)
			continue;
		if (symbol.module && strcmp(symbol.module, module) != 0) {
			module = symbol.module;
			types_add_running(types, module);
		}
		add_syscall(types, symbol.name);
		prototype = types_find(types, symbol.name,
				       is_in_slots(&symbol) || symbol.module ? 0 : symbol.address);
		if (!prototype)
			continue;
		encoded = prototype_encode(symbol.name, prototype);
		fprintf(out, "%" PRIx64 " t " PROTOTYPE_HEAD "%s\n", PROTOTYPE_SLOT(count++),
			encoded);
	}
	fprintf(out, "%" PRIx64 " t " UNLOADED_END "\n", PROTOTYPE_SLOT(count));
}

/* Returns @symbols, which this takes over, with the prototypes that the saved pages need. */
char *with_prototypes(const struct save *save, char *symbols)
{
	char *used __free(free) = NULL;
	struct lh_table *names;
	char *text;
	size_t size;
	FILE *out;

	if (!save->types || !*symbols)
		return symbols;

	used = trim_symbols(symbols, &save->output->parts);
	out = must_have(open_memstream(&text, &size));
	fputs(symbols, out);
	names = count_names(symbols);
	put_prototypes(out, save->types, used, names);
	if (types_misfits(save->types))
		warning("the vmlinux is not the build that is running, so some types are left out");
	lh_table_free(names);
	free(symbols);
	return must_have(fclose(out) ? NULL : text);
}
