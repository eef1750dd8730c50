// SPDX-License-Identifier: GPL-2.0
/* Parses the part of a request that names the watched memory. This overwrites its separators. */
#include <linux/log2.h>
#include <linux/string.h>

#include "request.h"

#define ARROW "->"

/* End @text at the last @separator, and return what followed it, or NULL. */
char *ksym_cut_at(char *text, char separator)
{
	char *rest = strrchr(text, separator);

	if (rest)
		*rest++ = '\0';
	return rest;
}

static char *cut_at_arrow(char *text)
{
	char *arrow = strstr(text, ARROW);

	if (!arrow)
		return NULL;
	*arrow = '\0';
	return arrow + strlen(ARROW);
}

enum kfi_error ksym_parse_length(const char *text, unsigned int *len)
{
	u64 value;

	if (kfi_parse_integer(text, U64_MAX, &value) ||
	    !(value <= KSYM_PIECE_MAX ? is_power_of_2(value) : IS_ALIGNED(value, sizeof(u32))))
		return KFI_ERR_BAD_LENGTH;
	if (value > KSYM_REGISTERS_MAX * KSYM_PIECE_MAX)
		return KFI_ERR_LONG_RANGE;

	*len = value;
	return KFI_OK;
}

/* Returns false unless @text is "argN". */
bool ksym_parse_arg(const char *text, unsigned int *arg)
{
	u64 number;

	if (strncasecmp(text, "arg", 3) || kfi_parse_number(text + 3, KSYM_LAST_ARG, &number))
		return false;
	*arg = number;
	return number;
}

/* Parse "FUNC(argN)", or "FUNC(result)", for which @arg becomes 0. */
enum kfi_error ksym_parse_call(char *word, struct kfi_name *name, unsigned int *arg)
{
	const char *after = ksym_cut_at(word, ')');
	const char *inside = ksym_cut_at(word, '(');

	*arg = 0;
	if (!inside || !after || *after ||
	    (strcasecmp(inside, "result") && !ksym_parse_arg(inside, arg)))
		return KFI_ERR_NEED_OBJECT;
	if (kfi_name_parse(word, name) || name->kind != KFI_NAME_PLAIN)
		return KFI_ERR_NEED_OBJECT;
	return KFI_OK;
}

static enum kfi_error add_pointer(const char *offset, struct ksym_path *path)
{
	enum kfi_error err;
	u64 value;

	if (path->nr_pointers == KSYM_POINTERS_MAX)
		return KFI_ERR_MANY_POINTERS;

	err = kfi_parse_integer(offset, U32_MAX, &value);
	if (err)
		return err == KFI_ERR_NEED_INTEGER ? KFI_ERR_MEMBER_NAME : err;
	path->offsets[path->nr_pointers++] = value;
	return KFI_OK;
}

/* Parse what follows the first arrow, which may be NULL. */
static enum kfi_error parse_arrows(char *text, struct ksym_path *path)
{
	enum kfi_error err = KFI_OK;

	while (text && !err) {
		char *rest = cut_at_arrow(text);

		err = add_pointer(text, path);
		text = rest;
	}
	return err;
}

/* The argument or the result is itself the first pointer, so an arrow can take the place of +. */
static enum kfi_error parse_function(char *word, const char *offset, bool has_arrow,
				     struct ksym_request *request)
{
	struct ksym_path *path = &request->path;
	enum kfi_error err = ksym_parse_call(word, &request->name, &path->arg);

	path->source = path->arg ? KSYM_FROM_ARG : KSYM_FROM_RESULT;
	if (err || (!offset && has_arrow))
		return err;
	return add_pointer(offset ?: "0", path);
}

static enum kfi_error parse_offset(const char *text, struct ksym_request *request)
{
	u64 value;
	enum kfi_error err = kfi_parse_integer(text, ULONG_MAX - request->name.address, &value);

	if (err)
		return err;

	if (request->name.kind == KFI_NAME_ADDRESS)
		request->name.address += value;
	else
		request->offset = value;
	request->has_offset = true;
	return KFI_OK;
}

static enum kfi_error parse_cpu(const char *text, struct ksym_request *request)
{
	u64 cpu;
	enum kfi_error err = kfi_parse_number(text, INT_MAX, &cpu);

	if (err)
		return err;
	request->has_cpu = true;
	request->cpu = cpu;
	return request->name.kind == KFI_NAME_ADDRESS ? KFI_ERR_NOT_PERCPU : KFI_OK;
}

static enum kfi_error parse_variable(char *word, const char *offset, struct ksym_request *request)
{
	const char *cpu = ksym_cut_at(word, '@');
	enum kfi_error err;

	if (kfi_name_parse(word, &request->name))
		return KFI_ERR_NEED_WATCH;
	if (request->name.kind == KFI_NAME_GLOB)
		return KFI_ERR_WATCH_GLOB;

	err = cpu ? parse_cpu(cpu, request) : KFI_OK;
	return !err && offset ? parse_offset(offset, request) : err;
}

static enum kfi_error parse_mask(const char *text, struct ksym_request *request)
{
	u64 mask;

	request->len = request->len ?: KSYM_DEFAULT_LEN;
	if (kfi_parse_integer(text, U64_MAX, &mask) || !mask || request->len > KSYM_PIECE_MAX)
		return KFI_ERR_BAD_MASK;

	/* Adding its lowest bit to a run of bits clears them all. */
	if (((mask + (mask & -mask)) & mask) || mask > U64_MAX >> (64 - 8 * request->len))
		return KFI_ERR_BAD_MASK;
	request->path.mask = mask;
	return KFI_OK;
}

/* Parse the first word of a request, which has lost its ":MODE". */
enum kfi_error ksym_parse_place(char *word, struct ksym_request *request)
{
	const char *mask = ksym_cut_at(word, '&');
	const char *length = ksym_cut_at(word, '/');
	char *arrows = cut_at_arrow(word);
	const char *offset = ksym_cut_at(word, '+');
	enum kfi_error err;

	if (strchr(word, '('))
		err = parse_function(word, offset, arrows, request);
	else
		err = parse_variable(word, offset, request);

	err = err ?: parse_arrows(arrows, &request->path);
	if (ksym_request_moves(request))
		request->len = KSYM_DEFAULT_LEN;
	if (!err && length)
		err = ksym_parse_length(length, &request->len);
	return !err && mask ? parse_mask(mask, request) : err;
}
