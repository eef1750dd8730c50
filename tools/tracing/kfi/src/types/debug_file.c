// SPDX-License-Identifier: GPL-2.0
/* Finding and opening the file that has the DWARF of the kernel or of a module */
#include <dwarf.h>
#include <fcntl.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "types/debug_file.h"

/* The usual places of a vmlinux. The kernel's release goes between the two strings. */
static const struct {
	const char *before, *after;
} kernels[] = {
	{ "/usr/lib/debug/boot/vmlinux-", "" },
	{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
	{ "/lib/modules/", "/build/vmlinux" },
	{ "/lib/modules/", "/vmlinux" },
	{ "/boot/vmlinux-", "" },
};

static const char * const module_trees[] = { "/usr/lib/debug/lib/modules/", "/lib/modules/" };

static void add_if_there(struct words *paths, char *path)
{
	if (access(path, F_OK))
		free(path);
	else
		words_add(paths, path);
}

/* Whether @name is MODULE.ko, with any suffix such as ".xz" or ".debug", and "-" for any "_" */
static bool is_file_of(const char *name, const char *module)
{
	for (; *module; name++, module++) {
		if (*name != *module && (*name != '-' || *module != '_'))
			return false;
	}
	return !strcmp(name, ".ko") || skip_prefix(name, ".ko.");
}

static void add_modules(struct words *paths, char *directory, int levels, const char *module)
{
	char * const roots[] = { directory, NULL };
	FTS *tree = must_have(fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL));
	FTSENT *entry;

	while ((entry = fts_read(tree))) {
		if (entry->fts_info == FTS_D && entry->fts_level >= levels)
			fts_set(tree, entry, FTS_SKIP);
		else if (is_file_of(entry->fts_name, module))
			add_if_there(paths, format("%s", entry->fts_path));
	}
	fts_close(tree);
}

/*
 * Add to @paths the files in the usual places that may have the DWARF of
 * @module, or of the kernel if that is NULL. The caller frees each path.
 */
void debug_usual_files(const char *module, struct words *paths)
{
	struct utsname system = {};

	uname(&system);
	if (!module) {
		add_if_there(paths, format("vmlinux"));
		for (size_t i = 0; i < ARRAY_SIZE(kernels); i++)
			add_if_there(paths, format("%s%s%s", kernels[i].before, system.release,
						   kernels[i].after));
		return;
	}

	add_modules(paths, ".", 1, module);
	for (size_t i = 0; i < ARRAY_SIZE(module_trees); i++) {
		char *directory __free(free) = format("%s%s", module_trees[i], system.release);

		add_modules(paths, directory, INT16_MAX, module);
	}
}

/* Returns the name in .modinfo, or NULL. A separate debug file has no contents there. */
static const char *module_name(Elf *elf)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	size_t names;

	while (!elf_getshdrstrndx(elf, &names) && (section = elf_nextscn(elf, section))) {
		const Elf_Data *data;
		const char *at, *end;

		if (!gelf_getshdr(section, &header) ||
		    strcmp(elf_strptr(elf, names, header.sh_name) ?: "", ".modinfo") != 0)
			continue;
		data = elf_getdata(section, NULL);
		if (!data || !data->d_buf)
			break;

		at = data->d_buf;
		for (end = at + data->d_size; memchr(at, 0, end - at); at += strlen(at) + 1) {
			if (skip_prefix(at, "name="))
				return at + strlen("name=");
		}
	}
	return NULL;
}

/* Whatever the result, @file needs cleanup_debug_file(). */
char *debug_open(const char *path, struct debug_file *file)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = dwfl_standard_find_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	Dwarf_Addr bias;
	GElf_Ehdr header;
	Elf *elf;

	*file = (struct debug_file){ .path = path };
	if (access(path, R_OK))
		return format("cannot read %s: %m", path);

	file->dwfl = must_have(dwfl_begin(&callbacks));
	file->object = dwfl_report_offline(file->dwfl, path, path, -1);
	dwfl_report_end(file->dwfl, NULL, NULL);
	elf = file->object ? dwfl_module_getelf(file->object, &bias) : NULL;
	if (!elf || !gelf_getehdr(elf, &header))
		return format("%s is not a vmlinux or a module: %s", path, dwfl_errmsg(-1));

	file->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	file->module = header.e_type == ET_REL ? module_name(elf) : NULL;
	if (!dwfl_module_getdwarf(file->object, &bias))
		return format("%s has no DWARF; it must be built with CONFIG_DEBUG_INFO, %s", path,
			      "and not stripped");
	return NULL;
}

void cleanup_debug_file(struct debug_file *file)
{
	dwfl_end(file->dwfl);
}

/* Whether build ids show that it is not the running kernel, or the loaded @module */
bool debug_is_other_build(const struct debug_file *file, const char *module)
{
	char *path __free(free) = NULL;
	char *notes __free(free) = NULL;
	const unsigned char *id;
	GElf_Addr address;
	size_t size;
	int length = dwfl_module_build_id(file->object, &id, &address);

	path = module ? format("/sys/module/%s/notes/.note.gnu.build-id", module) :
			format("/sys/kernel/notes");
	notes = read_file(path, SIZE_MAX, &size);
	return length > 0 && notes && !memmem(notes, size, id, length);
}

/* Call @take for each entry of file scope, such as a variable or a function. */
void debug_each_entry(const struct debug_file *file,
		      void (*take)(void *data, Dwarf_Die *unit, Dwarf_Die *entry), void *data)
{
	Dwarf_Die unit, split, die;
	Dwarf_CU *cu = NULL;
	Dwarf_Addr bias;
	Dwarf *dwarf = dwfl_module_getdwarf(file->object, &bias);
	uint8_t kind;

	while (!dwarf_get_units(dwarf, cu, &cu, NULL, &kind, &unit, &split)) {
		/* With CONFIG_DEBUG_INFO_SPLIT, the contents are in a .dwo file. */
		if (kind == DW_UT_skeleton && split.addr)
			unit = split;
		for (int end = dwarf_child(&unit, &die); !end; end = dwarf_siblingof(&die, &die))
			take(data, &unit, &die);
	}
}
