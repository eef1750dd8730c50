// SPDX-License-Identifier: GPL-2.0
/*
 * The places that may have the types of a watch, from the likeliest on. DWARF comes first, since
 * it knows all variables, and then the BTF of the running kernel. A type may be in another file
 * than the variable or the function that uses it.
 */
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "record/watch/internal.h"

#define RUNNING_BTF	"/sys/kernel/btf"
#define RUNNING_SYMBOLS	"/proc/kallsyms"

static const char *root_of(const struct sources *sources)
{
	return sources->search->root ?: "";
}

static char *running_path(const struct sources *sources, const char *name)
{
	return format("%s" RUNNING_BTF "/%s", root_of(sources), name);
}

static struct source *add(struct sources *sources, enum source_kind kind, const char *name,
			  bool only_types)
{
	struct source *source;

	for (size_t i = 0; i < sources->count; i++) {
		source = sources->list[i];
		if (source->kind == kind && !strcmp(source->name, name) &&
		    (only_types || !source->only_types))
			return source;
	}
	source = must_have(calloc(1, sizeof(*source)));
	source->kind = kind;
	source->name = format("%s", name);
	source->only_types = only_types;
	sources->list = grow_array(sources->list, sources->count, sizeof(struct source *));
	sources->list[sources->count++] = source;
	return source;
}

static void add_dwarf(struct sources *sources, const char *module, bool only_types)
{
	struct words paths = {};

	debug_usual_files(module, &paths);
	for (size_t i = 0; i < paths.count; i++) {
		add(sources, SOURCE_DWARF, paths.list[i], only_types);
		free((char *)paths.list[i]);
	}
	free(paths.list);
}

/* Returns NULL if the running kernel has no BTF for @name. */
static struct source *add_running(struct sources *sources, const char *name, bool only_types)
{
	char *path __free(free) = running_path(sources, name);

	return access(path, F_OK) ? NULL : add(sources, SOURCE_RUNNING, name, only_types);
}

/* Find the watch's symbol in the running kernel, and with that its module. */
static void read_running_symbols(struct sources *sources)
{
	char *path __free(free) = format("%s" RUNNING_SYMBOLS, root_of(sources));
	char *text __free(free) = sources->symbol ? read_file(path, SIZE_MAX, NULL) : NULL;

	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		const uint64_t address = strtoull(line, &line, 16);
		const char *symbol, *module;

		if (strlen(line) < strlen(" t x"))
			continue;
		line += strlen(" t ");
		symbol = strsep(&line, "\t");
		module = line && *line == '[' ? strsep(&line, "]") + 1 : KERNEL_NAME;
		if ((!sources->module || !strcmp(sources->module, module)) &&
		    namesakes_add(&sources->running, sources->symbol, symbol, address) &&
		    module_or_null(module))
			sources->owner = format("%s", module);
	}
}

/* Named files may be those of another machine. One that cannot be read is not made up for. */
static bool may_use_running(const struct sources *sources)
{
	for (size_t i = 0; i < sources->count; i++) {
		if (sources->list[i]->kind == SOURCE_NAMED && sources->list[i]->error)
			return false;
	}
	return !sources->search->files.count || sources->search->for_here;
}

static void add_likeliest(struct sources *sources)
{
	const struct words *files = &sources->search->files;

	for (size_t i = 0; i < files->count; i++)
		add(sources, SOURCE_NAMED, files->list[i], false);
	if (!files->count)
		add_dwarf(sources, module_or_null(sources->module), false);
}

static void add_owner(struct sources *sources)
{
	if (!may_use_running(sources))
		return;
	read_running_symbols(sources);
	if (sources->owner && !sources->module)
		add_dwarf(sources, sources->owner, false);
	add_running(sources, sources->module ?: sources->owner ?: KERNEL_NAME, false);
}

static void add_the_rest(struct sources *sources)
{
	char *path __free(free) = running_path(sources, "");
	struct dirent **names;
	int count;

	if (!may_use_running(sources))
		return;
	if (!add_running(sources, KERNEL_NAME, true)) {
		add_dwarf(sources, NULL, true);
		return;
	}

	count = scandir(path, &names, NULL, alphasort);
	for (int i = 0; i < count; i++) {
		if (*names[i]->d_name != '.')
			add(sources, SOURCE_RUNNING, names[i]->d_name, true);
		free(names[i]);
	}
	if (count >= 0)
		free(names);
}

static void (*const stages[])(struct sources *sources) = { add_likeliest, add_owner, add_the_rest };

/* The stages before this one have all the sources that may define the watch's symbol. */
#define SYMBOL_STAGES	2

/* NOLINTNEXTLINE(misc-no-recursion): the kernel's BTF builds on no other */
static char *open_running(struct sources *sources, const char *name, struct catalog *catalog)
{
	char *path __free(free) = running_path(sources, name);
	struct source *kernel;

	if (!module_or_null(name))
		return catalog_open_btf(catalog, path, NULL, NULL);

	kernel = add(sources, SOURCE_RUNNING, KERNEL_NAME, true);
	if (!kernel->is_tried)
		kernel->error = open_running(sources, KERNEL_NAME, &kernel->catalog);
	kernel->is_tried = true;
	if (kernel->error)
		return format("%s", kernel->error);
	return catalog_open_btf(catalog, path, name, &kernel->catalog);
}

/* A kernel with no DWARF may have BTF itself, and a loaded module has that in sysfs. */
static char *open_named(struct sources *sources, struct source *source)
{
	char *other_error __free(free) = NULL;
	char *error = catalog_open_dwarf(&source->catalog, source->name);
	const char *module = source->catalog.module;
	struct catalog other = {};

	if (!error || (module && debug_is_other_build(&source->catalog.file, module)))
		return error;
	other_error = module ? open_running(sources, module, &other) :
			       catalog_open_btf(&other, source->name, NULL, NULL);
	if (other_error) {
		catalog_close(&other);
		return error;
	}
	catalog_close(&source->catalog);
	source->catalog = other;
	free(error);
	return NULL;
}

/* Returns the source @index, or NULL at the end. The search @is_for_symbol ends earlier. */
struct source *source_at(struct sources *sources, size_t index, bool is_for_symbol)
{
	const size_t stage_count = is_for_symbol ? SYMBOL_STAGES : ARRAY_SIZE(stages);

	while (index >= sources->count && sources->stage < stage_count)
		stages[sources->stage++](sources);
	return index < sources->count ? sources->list[index] : NULL;
}

/* Returns NULL if @source cannot be read. */
const struct catalog *source_open(struct sources *sources, struct source *source)
{
	if (!source->is_tried && source->kind == SOURCE_NAMED)
		source->error = open_named(sources, source);
	else if (!source->is_tried && source->kind == SOURCE_DWARF)
		source->error = catalog_open_dwarf(&source->catalog, source->name);
	else if (!source->is_tried)
		source->error = open_running(sources, source->name, &source->catalog);
	source->is_tried = true;
	return source->error ? NULL : &source->catalog;
}

void cleanup_sources(struct sources *sources)
{
	for (size_t i = 0; i < sources->count; i++) {
		catalog_close(&sources->list[i]->catalog);
		free(sources->list[i]->error);
		free(sources->list[i]->name);
		free(sources->list[i]);
	}
	free(sources->list);
	free(sources->owner);
}
