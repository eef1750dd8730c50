// SPDX-License-Identifier: GPL-2.0
/* Finding functions by name in a running process: in its program and in its libraries */
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "symbols/maps.h"
#include "symbols/object.h"
#include "symbols/process.h"

static const char * const objections[] = {
	[SYMBOL_INDIRECT] = "an indirect function (ifunc); name the variant that it chooses",
	[SYMBOL_THUMB] = "Thumb code, which the kernel cannot probe",
	[SYMBOL_DATA] = "data, not a function",
};

/**
 * struct wanted - a name that is being searched for
 * @name: the name as the user gave it
 * @seen: for each kind of symbol, the first file that has the name as that kind
 */
struct wanted {
	const char	*name;
	const char	*seen[ARRAY_SIZE(objections)];
};

/**
 * struct search - the state of a search through the files of a process
 * @wanted: the names to find
 * @count: the number of names
 * @found: the functions found so far
 * @shown: the name of the current file as the process knows it, for messages
 * @path: a path by which we can open the current file
 * @unread: a file that could not be opened, or NULL
 */
struct search {
	struct wanted		*wanted;
	size_t			count;
	struct functions	*found;
	const char		*shown;
	const char		*path;
	const char		*unread;
};

static void add_function(struct functions *found, const char *path, const struct symbol *symbol)
{
	/* A function may be in both symbol tables, and may have several names. */
	for (size_t i = 0; i < found->count; i++) {
		if (found->list[i].offset == symbol->offset && !strcmp(found->list[i].path, path))
			return;
	}
	found->list = grow_array(found->list, found->count, sizeof(*found->list));
	found->list[found->count++] = (struct function){
		.name = must_have(strdup(symbol->name)),
		.path = must_have(strdup(path)),
		.offset = symbol->offset,
	};
}

static void consider(const struct symbol *symbol, void *data)
{
	struct search *search = data;

	for (struct wanted *each = search->wanted; each < search->wanted + search->count; each++) {
		if (!symbol_matches(symbol, each->name))
			continue;
		if (!each->seen[symbol->kind])
			each->seen[symbol->kind] = search->shown;
		if (symbol->kind == SYMBOL_FUNCTION)
			add_function(search->found, search->path, symbol);
	}
}

static bool can_be_quoted(const char *path)
{
	if (strlen(path) > 512)
		return false;
	while (*path && *path != '"' && !iscntrl((unsigned char)*path))
		path++;
	return !*path;
}

/*
 * The name in the maps reads best, but the file may have been deleted or
 * replaced, or be in another mount namespace. The link in map_files always
 * leads to what is mapped, but following it takes CAP_SYS_ADMIN.
 */
static char *path_to(pid_t pid, const struct mapping *mapping)
{
	char *link = format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, mapping->start,
			    mapping->end);
	struct stat mapped, named;

	if (stat(link, &mapped)) {
		free(link);
		link = format("/proc/%d/root%s", pid, mapping->path);
		if (stat(link, &mapped) || mapped.st_ino != mapping->inode)
			*link = '\0';
	}

	/* Accept only a regular file, since opening a device can have side effects. */
	if (*link && S_ISREG(mapped.st_mode)) {
		if (can_be_quoted(mapping->path) && !stat(mapping->path, &named) &&
		    named.st_dev == mapped.st_dev && named.st_ino == mapped.st_ino) {
			free(link);
			return must_have(strdup(mapping->path));
		}
		if (can_be_quoted(link))
			return link;
	}
	free(link);
	return NULL;
}

static void search_file(struct search *search, pid_t pid, const struct mapping *mapping)
{
	char *path __free(free) = path_to(pid, mapping);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;

	if (fd < 0) {
		search->unread = mapping->path;
		return;
	}
	search->shown = mapping->path;
	search->path = path;
	object_each_symbol(fd, consider, search);
	close(fd);
}

/* Returns NULL, or what is wrong with the name. */
static char *judge(const struct search *search, const struct wanted *wanted, pid_t pid)
{
	for (size_t kind = SYMBOL_INDIRECT; kind < ARRAY_SIZE(objections); kind++) {
		/*
		 * A variable may share a function's name. But beside an ifunc, a
		 * function is some old version or private copy that nobody calls.
		 */
		if (wanted->seen[kind] && (kind != SYMBOL_DATA || !wanted->seen[SYMBOL_FUNCTION]))
			return format("%s in %s is %s", wanted->name, wanted->seen[kind],
				      objections[kind]);
	}
	if (wanted->seen[SYMBOL_FUNCTION])
		return NULL;
	if (search->unread)
		return format("no symbol %s in process %d, but %s could not be read", wanted->name,
			      pid, search->unread);
	return format("no symbol %s in process %d; it may be inlined, stripped or not yet loaded",
		      wanted->name, pid);
}

/**
 * process_find_functions - find the functions that have the given names
 * @pid: the process
 * @names: in the form that symbol_matches() takes; each selects every function of that name
 * @count: the number of names
 * @found: receives the functions; the caller frees it, even after a failure
 *
 * Return: NULL, or a message to free.
 */
char *process_find_functions(pid_t pid, char * const *names, size_t count, struct functions *found)
{
	struct wanted *wanted __free(free) = must_have(calloc(count + 1, sizeof(*wanted)));
	char *path __free(free) = format("/proc/%d/maps", pid);
	char *maps __free(free) = read_file(path, SIZE_MAX, NULL);
	struct mapping *mappings __free(free) = NULL;
	struct search search = { .wanted = wanted, .count = count, .found = found };
	char *error = NULL;
	size_t files;

	if (!maps)
		return format("cannot read %s: %m", path);
	files = maps_parse(maps, &mappings);
	if (!files)
		return format("process %d has exited, or is a kernel thread", pid);

	for (size_t i = 0; i < count; i++)
		wanted[i].name = names[i];
	for (size_t i = 0; i < files; i++)
		search_file(&search, pid, &mappings[i]);
	for (size_t i = 0; i < count && !error; i++)
		error = judge(&search, &wanted[i], pid);
	return error;
}

void functions_free(struct functions *functions)
{
	for (size_t i = 0; i < functions->count; i++) {
		free(functions->list[i].name);
		free(functions->list[i].path);
	}
	free(functions->list);
	*functions = (struct functions){};
}
