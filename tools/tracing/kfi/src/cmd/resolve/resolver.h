/* SPDX-License-Identifier: GPL-2.0 */
/*
 * From the addresses of a trace to names. The trace is read twice: first for
 * the addresses, which show where the kernel was, and then to be printed.
 */
#ifndef KFI_RESOLVER_H
#define KFI_RESOLVER_H

#include "cmd/resolve/symtab.h"

/**
 * struct site - an address of code in the trace
 * @address: as the trace has it
 * @is_entry: it stands for a function, and is not just somewhere in one
 * @claimed: the name that a record gives the function, or NULL
 * @module: the module that the trace says was there, or NULL
 * @is_ambiguous: other code had the address too, at some time in the trace
 * @text: what it is printed as; NULL if it stays an address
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
 * struct resolver - all zeros is an empty one
 * @symtab: the map
 * @sites: by address and @is_entry
 * @owners: by address, what the records say of its module
 * @offset: what the running kernel's addresses have over the map's
 * @is_logged: the log states @offset, as a panic does
 * @is_forced: the user does
 * @use_kernel: the map's symbols of the kernel fit the trace
 * @use_modules: those of the modules do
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

#endif
