/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A vmlinux or a module with DWARF. A function that returns "char *" returns NULL on
 * success, or an error message that the caller frees.
 */
#ifndef KFI_DEBUG_FILE_H
#define KFI_DEBUG_FILE_H

#include <elfutils/libdwfl.h>

#include "util/util.h"

/**
 * struct debug_file - an open vmlinux or module, with its DWARF
 * @path: the name that it was opened by
 * @dwfl: the libdw session, which relocates a module and finds a separate debug file
 * @object: the file within @dwfl
 * @module: the name of the module, or NULL for a vmlinux
 * @big_endian: the file is for a big-endian machine
 */
struct debug_file {
	const char	*path;
	Dwfl		*dwfl;
	Dwfl_Module	*object;
	const char	*module;
	bool		big_endian;
};

void debug_usual_files(const char *module, struct words *paths);
char *debug_open(const char *path, struct debug_file *file);
void cleanup_debug_file(struct debug_file *file);
bool debug_is_other_build(const struct debug_file *file, const char *module);
void debug_each_entry(const struct debug_file *file,
		      void (*take)(void *data, Dwarf_Die *unit, Dwarf_Die *entry), void *data);

#endif
