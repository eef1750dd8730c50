/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Translating a watch that is written as C, such as "table[3].len" or
 * "sock_alloc(result)->state", into the offsets that ksym_trace_filter accepts. The types
 * come from the DWARF or the BTF of the kernel or of a module. Nothing here uses tracefs.
 */
#ifndef KFI_RECORD_WATCH_H
#define KFI_RECORD_WATCH_H

#include "types/types.h"
#include "util/util.h"

/**
 * struct debug_search - where to look for types
 * @files: the files that the user named; with none, the usual places are tried
 * @for_here: the watch is for the running kernel, so warn of a file from another build
 * @root: the directory that has the running kernel's proc/ and sys/, if that is not /
 */
struct debug_search {
	struct words	files;
	bool		for_here;
	const char	*root;
};

/**
 * struct watch_piece - the bytes that one debug register covers
 * @offset: their distance from the first byte of the request
 * @name: what they are called in C
 * @kind: what their value is
 * @constants: those of an enum
 * @constant_count: the number of @constants
 */
struct watch_piece {
	uint64_t		offset;
	char			*name;
	enum value_kind		kind;
	struct enumerator	*constants;
	size_t			constant_count;
};

/**
 * struct watch_part - what one request watches; only a misaligned watch has several
 * @head: the request up to its mode
 * @name: what it is called in C, or NULL if the user gave it in the kernel's syntax
 * @pieces: its pieces, if it has a @name
 * @piece_count: the number of @pieces
 */
struct watch_part {
	char			*head;
	char			*name;
	struct watch_piece	*pieces;
	size_t			piece_count;
};

/**
 * struct watch - a watch in the kernel's terms
 * @parts: one for each request
 * @count: the number of @parts
 * @mode: the mode, as in "-w-"
 * @options: the options, with a blank in front if there are any
 * @no_stack: the user has given the option "nostack", which is not in @options
 */
struct watch {
	struct watch_part	*parts;
	size_t			count;
	char			*mode;
	char			*options;
	bool			no_stack;
};

/* request.c */
char *watch_translate(const char *text, const struct debug_search *search, bool look_up_names,
		      struct watch *watch);
char *watch_line(const struct watch *watch, const struct watch_part *part);
char *watch_lines(const struct watch *watch);
void cleanup_watch(struct watch *watch);

/* options.c */
void watch_add_defaults(struct watch *watch, bool needs_all);

/* pieces.c */
void watch_label(const struct watch_part *part, const char *record_name, struct labels *labels);

#endif
