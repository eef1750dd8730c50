// SPDX-License-Identifier: GPL-2.0
/*
 * The labels of watches, the text of their values, and their form in a trace. That is one word:
 *
 *	NAME,EXPRESSION,KIND[,CONSTANT,VALUE...]
 *
 * In the names and the expression, "%" and two hexadecimal digits stand for a byte.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "labels.h"

static void free_label(struct label *label)
{
	for (size_t i = 0; i < label->constant_count; i++)
		free(label->constants[i].name);
	free(label->constants);
	free(label->expression);
	free(label->name);
	free(label);
}

struct label *labels_add(struct labels *labels, const char *name, const char *expression,
			 enum value_kind kind)
{
	struct label *label = calloc(1, sizeof(*label)), **link = &labels->first;

	if (!label)
		return NULL;
	label->name = strdup(name);
	label->expression = strdup(expression);
	label->kind = kind;
	if (!label->name || !label->expression) {
		free_label(label);
		return NULL;
	}

	while (*link && strcmp((*link)->name, name) != 0)
		link = &(*link)->next;
	if (*link) {
		label->next = (*link)->next;
		free_label(*link);
	}
	*link = label;
	return label;
}

void label_add_constant(struct label *label, const char *name, int64_t value)
{
	struct enumerator *constants;
	char *copy;

	if (!label)
		return;
	constants = reallocarray(label->constants, label->constant_count + 1, sizeof(*constants));
	if (!constants)
		return;
	label->constants = constants;
	copy = strdup(name);
	if (copy)
		constants[label->constant_count++] = (struct enumerator){ copy, value };
}

/* Returns NULL if the watch that records call @name has no label. */
const struct label *labels_find(const struct labels *labels, const char *name)
{
	const struct label *label = labels->first;

	while (label && strcmp(label->name, name) != 0)
		label = label->next;
	return label;
}

/* Returns what the user called the watch that records call @name, or else @name. */
const char *labels_expression(const struct labels *labels, const char *name)
{
	const struct label *label = labels_find(labels, name);

	return label ? label->expression : name;
}

void labels_free(struct labels *labels)
{
	while (labels->first) {
		struct label *label = labels->first;

		labels->first = label->next;
		free_label(label);
	}
}

static void put_part(FILE *out, const char *text)
{
	for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
		if (*at <= ' ' || *at > '~' || strchr("%,[]", *at))
			fprintf(out, "%%%02x", *at);
		else
			fputc(*at, out);
	}
	fputc(',', out);
}

/* Returns a word to free, or NULL if memory runs out. */
char *label_encode(const struct label *label)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	put_part(out, label->name);
	put_part(out, label->expression);
	fprintf(out, "%u", label->kind);
	for (size_t i = 0; i < label->constant_count; i++) {
		fputc(',', out);
		put_part(out, label->constants[i].name);
		fprintf(out, "%" PRId64, label->constants[i].value);
	}
	if (!fclose(out))
		return text;
	free(text);
	return NULL;
}

/* Cut the next part from *@rest and decode it in place. Returns "" at the end. */
static const char *take_part(char **rest)
{
	char *part = strsep(rest, ","), *to = part;

	if (!part)
		return "";
	for (const char *at = part; *at; at++) {
		if (*at == '%' && isxdigit((unsigned char)at[1]) &&
		    isxdigit((unsigned char)at[2])) {
			*to++ = (char)strtoul((char[]){ at[1], at[2], '\0' }, NULL, 16);
			at += 2;
		} else {
			*to++ = *at;
		}
	}
	*to = '\0';
	return part;
}

/*
 * A word with no name or no expression is ignored. So is one for a watch that has a label, so
 * that a label stays valid when its trace is read again. A kind from the future is unknown.
 */
void labels_add_encoded(struct labels *labels, const char *text)
{
	char *copy = strdup(text), *rest = copy;
	const char *name = take_part(&rest), *expression = take_part(&rest);
	const unsigned long kind = strtoul(take_part(&rest), NULL, 10);
	struct label *label = NULL;

	if (*name && *expression && !labels_find(labels, name))
		label = labels_add(labels, name, expression,
				   kind <= VALUE_ENUM ? kind : VALUE_UNKNOWN);
	while (label && *(name = take_part(&rest)) && rest)
		label_add_constant(label, name, strtoll(take_part(&rest), NULL, 10));
	free(copy);
}

/* @label may be NULL, here and below. */
bool value_is_signed(const struct label *label, bool has_signed_test)
{
	for (size_t i = 0; label && i < label->constant_count; i++) {
		if (label->constants[i].value < 0)
			return true;
	}
	return has_signed_test || (label && label->kind == VALUE_SIGNED);
}

/* Extend the sign of a @value that has so many @bits. A width of 0 stands for 64. */
int64_t value_extended(uint64_t value, unsigned int bits)
{
	const unsigned int unused = bits && bits < 64 ? 64 - bits : 0;

	return (int64_t)(value << unused) >> unused;
}

static const char *constant_name(const struct label *label, enum value_kind kind, int64_t value)
{
	if (kind == VALUE_BOOL && (value == 0 || value == 1))
		return value ? "true" : "false";
	if (kind == VALUE_POINTER && !value)
		return "NULL";
	for (size_t i = 0; kind == VALUE_ENUM && i < label->constant_count; i++) {
		if (label->constants[i].value == value)
			return label->constants[i].name;
	}
	return NULL;
}

/* A value as its type has it. A large one of unknown type is mostly an address or flags. */
struct value_text show_value(const struct label *label, uint64_t value, unsigned int bits,
			     bool has_signed_test)
{
	const enum value_kind kind = label ? label->kind : VALUE_UNKNOWN;
	const bool is_signed = value_is_signed(label, has_signed_test);
	const int64_t number = is_signed ? value_extended(value, bits) : (int64_t)value;
	const char *name = constant_name(label, kind, number);
	struct value_text shown;

	if (name)
		snprintf(shown.text, sizeof(shown.text), "%s", name);
	else if (kind == VALUE_CHAR && value >= ' ' && value <= '~')
		snprintf(shown.text, sizeof(shown.text), "'%s%c'",
			 value == '\'' || value == '\\' ? "\\" : "", (int)value);
	else if (is_signed)
		snprintf(shown.text, sizeof(shown.text), "%" PRId64, number);
	else if (kind == VALUE_POINTER || (kind == VALUE_UNKNOWN && value > UINT16_MAX))
		snprintf(shown.text, sizeof(shown.text), "0x%" PRIx64, value);
	else
		snprintf(shown.text, sizeof(shown.text), "%" PRIu64, value);
	return shown;
}
