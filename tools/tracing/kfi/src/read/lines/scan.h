/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Parsing a line word by word. Each function skips blanks and moves *@at past what
 * it has parsed. If the text does not match, it returns false and leaves *@at
 * alone.
 */
#ifndef KFI_SCAN_H
#define KFI_SCAN_H

#include "read/emit/emit.h"

#define BLANKS	" \t"

/**
 * struct symbol_text - a function as the kernel prints it
 * @name: the start of the name, which is not NUL-terminated
 * @length: the length of @name; 0 if only an address is printed
 * @address: the address if it is printed; else 0
 */
struct symbol_text {
	const char	*name;
	size_t		length;
	uint64_t	address;
};

bool scan_literal(const char **at, const char *literal);
bool scan_number(const char **at, uint64_t *value);
bool scan_hex(const char **at, uint64_t *value);
bool scan_time(const char **at, uint64_t unit, uint64_t *ns);
bool scan_symbol(const char **at, struct symbol_text *symbol);
bool scan_context(const char **at, uint8_t *context);
bool is_at_end(const char *at);

const struct func *func_of_symbol(struct trace *trace, const struct symbol_text *symbol,
				  bool is_entry);

#endif
