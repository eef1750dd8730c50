// SPDX-License-Identifier: GPL-2.0
/* Looking a name up in each source in turn, and saying why none has it */
#include <string.h>

#include "record/watch/internal.h"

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
	for (size_t i = 0; (source = source_at(sources, i, true)); i++) {
		const struct catalog *catalog;
		char *error;

		/* BTF must not hide what DWARF has found wrong. */
		if (first_error && source->kind == SOURCE_RUNNING)
			break;
		catalog = source->only_types ? NULL : source_open(sources, source);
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
		return format("%s is a copy that the compiler made, %s '%s%s'", expression->symbol,
			      "whose arguments and result may differ; name the type, as in",
			      sample_cast(expression), expression->text);
	return say_no_root(sources, expression);
}

/* A struct that is declared but defined nowhere is found too, as an incomplete one. */
char *sources_find_type(struct sources *sources, const char *spelling, struct ctype *type)
{
	struct searched searched;
	struct source *source;
	bool is_declared = false;

	for (size_t i = 0; (source = source_at(sources, i, false)); i++) {
		const struct catalog *catalog = source_open(sources, source);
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

	for (size_t i = 0; (source = source_at(sources, i, false)); i++) {
		const struct catalog *catalog = source_open(sources, source);
		bool found = false;
		char *error = catalog ? catalog_constant(catalog, name, value, &found) : NULL;

		if (error || found)
			return error;
	}
	searched = searched_for(sources, false);
	return say_missing(sources, &searched, name, "enum constant", name);
}
