/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the user called each watch, and the type of its value. The kernel knows a watch only
 * by its offsets, as in "mod:f(result)+8", so the recorder stores these in the trace.
 *
 * The KernelShark plugin uses this too, so it needs only libc. When memory runs out a label
 * is left out, and the watch keeps the kernel's name.
 */
#ifndef KFI_LABELS_H
#define KFI_LABELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A trace stores these numbers, so a new kind goes at the end. */
enum value_kind {
	VALUE_UNKNOWN,
	VALUE_SIGNED,
	VALUE_UNSIGNED,
	VALUE_BOOL,
	VALUE_CHAR,
	VALUE_POINTER,
	VALUE_ENUM,
};

struct enumerator {
	char	*name;
	int64_t	value;
};

/**
 * struct label - one watch, or one piece of a range
 * @name: the field "name" of its records
 * @expression: the C expression that the user gave; any text
 * @kind: what its value is
 * @constants: those of an enum, which counts as signed if one of them is negative
 * @constant_count: the number of @constants
 * @next: the label that was added after this one
 */
struct label {
	char			*name;
	char			*expression;
	enum value_kind		kind;
	struct enumerator	*constants;
	size_t			constant_count;
	struct label		*next;
};

/* A zeroed list is empty. */
struct labels {
	struct label	*first;
};

/*
 * These copy their strings. labels_add() replaces an earlier label of the same @name. It
 * returns NULL if memory runs out, and label_add_constant() accepts that.
 */
struct label *labels_add(struct labels *labels, const char *name, const char *expression,
			 enum value_kind kind);
void label_add_constant(struct label *label, const char *name, int64_t value);

const struct label *labels_find(const struct labels *labels, const char *name);
const char *labels_expression(const struct labels *labels, const char *name);
void labels_free(struct labels *labels);

char *label_encode(const struct label *label);
void labels_add_encoded(struct labels *labels, const char *text);

/* A string that is returned by value */
struct value_text {
	char	text[128];
};

bool value_is_signed(const struct label *label, bool has_signed_test);
int64_t value_extended(uint64_t value, unsigned int bits);
struct value_text show_value(const struct label *label, uint64_t value, unsigned int bits,
			     bool has_signed_test);

#endif
