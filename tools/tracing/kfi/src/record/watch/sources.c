// SPDX-License-Identifier: GPL-2.0
/*
 * Looking a name up in each place that may have it. DWARF comes first, since it knows all
 * variables, and then the BTF of the running kernel. A type may be in another file than the
 * variable or the function that uses it.
 */
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "record/watch/internal.h"

#define RUNNING_BTF	"/sys/kernel/btf"
#define RUNNING_SYMBOLS	"/proc/kallsyms"

enum source_kind { SOURCE_NAMED, SOURCE_DWARF, SOURCE_RUNNING };

/**
 * struct source - a file that may have types
 * @kind: the user named it, it is in a usual place of DWARF, or it is the running kernel's BTF
 * @name: its path; for SOURCE_RUNNING, the name of the module or KERNEL_NAME
 * @only_types: the watch's variable or function cannot be in it
 * @is_tried: it has been opened, or @error says why not
 * @error: see @is_tried
 * @catalog: its contents
 */
struct source {
	enum source_kind	kind;
	char			*name;
	bool			only_types;
	bool			is_tried;
	char			*error;
	struct catalog		catalog;
};

static const char *root_of(const struct sources *sources)
{
	return sources->search->root ?: "";
}

static char *running_path(const struct sources *sources, const char *name)
{
	return format("%s" RUNNING_BTF "/%s", root_of(sources), name);
}

/* Returns NULL for the kernel itself. */
static const char *module_or_null(const char *module)
{
	return module && strcmp(module, KERNEL_NAME) != 0 ? module : NULL;
}

static struct source *add(struct sources *sources, enum source_kind kind, const char *name,
			  bool only_types)
{
	struct source *source;

	for (size_t i = 0; i < sources->count; i++) {
		source = sources->list[i];
		if (source->kind == kind && !strcmp(source->name, name)) {
			source->only_types &= only_types;
			return source;
		}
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
	char *error = catalog_open_dwarf(&source->catalog, source->name);
	const char *module = source->catalog.module;
	char *other_error __free(free) = NULL;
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

/* Returns the source @index, or NULL if the first @stage_count stages have no more. */
static struct source *source_at(struct sources *sources, size_t index, size_t stage_count)
{
	while (index >= sources->count && sources->stage < stage_count)
		stages[sources->stage++](sources);
	return index < sources->count ? sources->list[index] : NULL;
}

/* Returns NULL if @source cannot be read. */
static const struct catalog *catalog_of(struct sources *sources, struct source *source)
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

/**
 * struct searched - the sources that a search has been through in vain
 * @first: the first that could be read, or NULL
 * @count: how many could be read
 * @has_dwarf: one of those is DWARF
 * @has_btf: one of those is BTF
 * @error: the likeliest cause of the failure among the files that could not be read, or NULL
 */
struct searched {
	const struct catalog	*first;
	size_t			count;
	bool			has_dwarf;
	bool			has_btf;
	const char		*error;
};

static struct searched searched_for(const struct sources *sources, bool is_symbol)
{
	struct searched searched = {};
	const char *usual_error = NULL;

	for (size_t i = 0; i < sources->count; i++) {
		const struct source *source = sources->list[i];

		if (!source->is_tried || (is_symbol && source->only_types))
			continue;
		if (source->error && source->kind == SOURCE_NAMED) {
			searched.error = searched.error ?: source->error;
		} else if (source->error) {
			usual_error = usual_error ?: source->error;
		} else {
			searched.first = searched.first ?: &source->catalog;
			searched.count++;
			searched.has_btf |= source->catalog.is_btf;
			searched.has_dwarf |= !source->catalog.is_btf;
		}
	}
	if (!searched.first)
		searched.error = searched.error ?: usual_error;
	return searched;
}

/* Returns the message that the @what called @name, which @user needs, was not found. */
static char *say_missing(const struct sources *sources, const struct searched *searched,
			 const char *user, const char *what, const char *name)
{
	const char *module = module_or_null(sources->module ?: sources->owner);

	if (searched->error)
		return format("%s", searched->error);
	if (!searched->first)
		return format("%s needs DWARF, and no %s%s was found; %s", user,
			      module ?: KERNEL_NAME, module ? ".ko" : "",
			      "there is no BTF for it either; name a file with --vmlinux");
	return format("there is no %s %s in %s%s", what, name, searched->first->path,
		      searched->count > 1 ? " or the other files" : "");
}

/* Returns a cast that would give the variable of @expression a type. */
static const char *sample_cast(const struct expression *expression)
{
	const struct step *step = expression->steps, *end = step + expression->count;

	step += step < end && step->kind == STEP_INDEX;
	if (step == end)
		return "(TYPE)";
	if (step->kind == STEP_MEMBER)
		return "(struct TYPE)";
	return step + 1 < end && step[1].kind == STEP_MEMBER ? "(struct TYPE *)" : "(TYPE *)";
}

static char *say_no_root(const struct sources *sources, const struct expression *expression)
{
	const struct searched searched = searched_for(sources, true);
	const bool is_variable = expression->root == ROOT_VARIABLE;
	const char *text = expression->text;
	const int at = expression->symbol_at;

	if (is_variable && !searched.error && searched.has_btf &&
	    (!searched.has_dwarf || sources->running.count))
		return format("BTF does not give the type of %s; name it, as in '%.*s%s%s', %s",
			      expression->symbol, at, text, sample_cast(expression), text + at,
			      "or name a file that has DWARF with --vmlinux");
	if (!is_variable && !searched.error && searched.first && sources->running.count)
		return format("the prototype of %s is not known; name the type, as in '%.*s%s%s'",
			      expression->symbol, at, text, sample_cast(expression), text + at);
	return say_missing(sources, &searched, text, is_variable ? "variable" : "function",
			   expression->symbol);
}

/* Whether a cast gives the type of the root, or of an element of it */
static bool has_root_cast(const struct expression *expression)
{
	const struct step *step = expression->steps, *end = step + expression->count;

	step += step < end && step->kind == STEP_INDEX && expression->root == ROOT_VARIABLE;
	return step < end && step->kind == STEP_CAST;
}

static char *find_root_in(const struct sources *sources, const struct catalog *catalog,
			  const struct expression *expression, struct root *root)
{
	const char *module = expression->module;
	char *error;

	if (module && catalog->module && strcmp(module, catalog->module) != 0)
		return NULL;
	if (expression->root == ROOT_VARIABLE)
		error = catalog_variable(catalog, expression->symbol, &root->entity);
	else
		error = catalog_function(catalog, expression->symbol, &root->entity);
	root->entity.found &= !error;
	if (!root->entity.found)
		return error;

	root->module = module ?: catalog->module;
	if (sources->search->for_here && !catalog->is_btf &&
	    debug_is_other_build(&catalog->file, module_or_null(module) ?: catalog->module))
		warning("%s is not the build that is running, so the offset may be wrong",
			catalog->path);
	return NULL;
}

/* If no source has the root, the error about the first that has its name is returned. */
char *sources_find_root(struct sources *sources, const struct expression *expression,
			struct root *root)
{
	char *first_error = NULL;
	struct source *source;

	*root = (struct root){};
	sources->module = expression->module;
	sources->symbol = expression->symbol;
	for (size_t i = 0; (source = source_at(sources, i, SYMBOL_STAGES)); i++) {
		const struct catalog *catalog;
		char *error;

		/* BTF would describe a function as the source has it, and not tell what is wrong. */
		if (first_error && source->kind == SOURCE_RUNNING)
			break;
		catalog = source->only_types ? NULL : catalog_of(sources, source);
		error = catalog ? find_root_in(sources, catalog, expression, root) : NULL;
		if (root->entity.found) {
			free(first_error);
			first_error = NULL;
			break;
		}
		if (first_error)
			free(error);
		else
			first_error = error;
	}

	if (!first_error && expression->root != ROOT_VARIABLE)
		first_error = namesakes_check_function(&sources->running, expression->symbol);
	if (first_error || root->entity.found)
		return first_error;
	if (has_root_cast(expression)) {
		root->module = expression->module ?: sources->owner;
		root->entity.address = sources->running.address;
		return NULL;
	}
	if (strchr(expression->symbol, '.'))
		return format("%s is a copy that the compiler made, %s; name the type, as in '%s%s'",
			      expression->symbol, "whose arguments and result may differ",
			      sample_cast(expression), expression->text);
	return say_no_root(sources, expression);
}

/* A struct that is declared but defined nowhere is found too, as an incomplete one. */
char *sources_find_type(struct sources *sources, const char *spelling, struct ctype *type)
{
	struct searched searched;
	struct source *source;
	bool is_declared = false;

	for (size_t i = 0; (source = source_at(sources, i, ARRAY_SIZE(stages))); i++) {
		const struct catalog *catalog = catalog_of(sources, source);
		struct ctype candidate;
		bool found = false;
		char *error = catalog ? catalog_type(catalog, spelling, &candidate, &found) : NULL;

		if (error)
			return error;
		if (!found)
			continue;
		*type = candidate;
		if (!type->is_incomplete)
			return NULL;
		is_declared = true;
	}
	searched = searched_for(sources, false);
	return is_declared ? NULL : say_missing(sources, &searched, spelling, "type", spelling);
}

char *sources_find_constant(struct sources *sources, const char *name, int64_t *value)
{
	struct searched searched;
	struct source *source;

	for (size_t i = 0; (source = source_at(sources, i, ARRAY_SIZE(stages))); i++) {
		const struct catalog *catalog = catalog_of(sources, source);
		bool found = false;
		char *error = catalog ? catalog_constant(catalog, name, value, &found) : NULL;

		if (error || found)
			return error;
	}
	searched = searched_for(sources, false);
	return say_missing(sources, &searched, name, "enum constant", name);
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
