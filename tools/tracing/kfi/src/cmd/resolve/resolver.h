/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turning the addresses of a trace into names. The first reading of the trace
 * collects the addresses, which show where the kernel was loaded. The second prints
 * the trace with names.
 */
#ifndef KFI_RESOLVER_H
#define KFI_RESOLVER_H

#include "cmd/resolve/symtab.h"

/**
 * struct site - a code address in the trace
 * @address: the address as the trace has it
 * @is_entry: it is a function's entry address, not just somewhere in a function
 * @claimed: the name that a record gives the function, or NULL
 * @module: the module that the trace places at this address, or NULL
 * @is_ambiguous: other code had the same address at some time in the trace
 * @text: the name to print, or NULL if it stays an address
 */
struct site {
	uint64_t	address;
	bool		is_entry;
	const char	*claimed;
	const char	*module;
	bool		is_ambiguous;
	char		*text;
};

/**
 * struct resolver - the state of the command; it starts zeroed
 * @symtab: the symbols of the map
 * @sites: a struct site for each address and @is_entry
 * @owners: for each address, the module that the records place there
 * @offset: the KASLR offset: an address in the trace minus the same address in the map
 * @is_logged: the log states @offset, as a panic does
 * @is_forced: the user gave --offset
 * @use_kernel: the map's symbols of the kernel fit the trace
 * @use_modules: the map's symbols of the modules fit the trace
 */
struct resolver {
	struct symtab	symtab;
	struct map	sites;
	struct map	owners;
	uint64_t	offset;
	bool		is_logged;
	bool		is_forced;
	bool		use_kernel;
	bool		use_modules;
};

/* resolver.c */
struct site *resolver_note(struct resolver *resolver, uint64_t address, bool is_entry);
void resolver_name_sites(struct resolver *resolver);
const char *resolver_text(const struct resolver *resolver, uint64_t address, bool is_entry);
void resolver_warn(const struct resolver *resolver);
void resolver_free(struct resolver *resolver);

/* owners.c */
void resolver_note_owner(struct resolver *resolver, const char *name, uint64_t address);
void resolver_apply_owners(struct resolver *resolver, struct trace *trace);

/* placement.c */
char *resolver_place(struct resolver *resolver);

/* log_text.c */
void collect_from_log(struct resolver *resolver, const struct trace *trace);
void print_log(const struct resolver *resolver, const struct trace *trace);

/* dat_text.c */
void collect_owners(struct resolver *resolver, struct trace *trace);
void collect_from_dat(struct resolver *resolver, struct trace *trace);
void print_dat(struct resolver *resolver, struct trace *trace);

#define REFS_MAX	24

/**
 * struct address_ref - an address in a line
 * @start: its first character
 * @end: just after its last
 * @address: its value
 * @is_entry: it is a function's entry address, not just somewhere in a function
 * @is_column: it is in the Function column of a KFT log, which is aligned to the right
 */
struct address_ref {
	const char	*start;
	const char	*end;
	uint64_t	address;
	bool		is_entry;
	bool		is_column;
};

/**
 * struct address_refs - the addresses in one line
 * @list: the addresses, from left to right
 * @count: the number of addresses
 * @claimed: the name that the record gives the first address, ended by a blank; or NULL
 */
struct address_refs {
	struct address_ref	list[REFS_MAX];
	size_t			count;
	const char		*claimed;
};

/* addresses.c */
void find_addresses(const char *line, enum trace_format format, struct address_refs *refs);

#endif
