// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel's symbols for a trace.dat: /proc/kallsyms, and the functions of
 * unloaded modules from tracefs's kfi_unloaded. The comment at UNLOADED_SLOT()
 * says how the latter are encoded.
 */
#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "read/read.h"
#include "record/save/internal.h"

#define KPTR_RESTRICT	"/proc/sys/kernel/kptr_restrict"

/**
 * struct range - one entry of kfi_unloaded
 * @text: its first line, which the lines of its functions follow
 * @start: the address that the code had
 * @size: the size of the code
 * @until: when the code was freed, on the clock of the trace
 * @is_taken: another module has been loaded there
 */
struct range {
	const char	*text;
	uint64_t	start;
	uint64_t	size;
	uint64_t	until;
	bool		is_taken;
};

/*
 * Read a file that shows kernel addresses. With kernel.kptr_restrict at 2 they
 * are hidden even from root. The kernel checks that in open(), so the sysctl is
 * lowered just for that call.
 */
static char *read_with_addresses(const char *path)
{
	char *level __free(free) = read_file(KPTR_RESTRICT, SIZE_MAX, NULL);
	bool lowered = level && *level == '2' && write_file(KPTR_RESTRICT, 0, "1", 1);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *text;

	if (lowered && !write_file(KPTR_RESTRICT, 0, "2", 1))
		warning("cannot set kernel.kptr_restrict back to 2: %m");
	if (fd < 0)
		return NULL;
	text = read_fd(fd, SIZE_MAX, NULL);
	close_quietly(fd);
	return text;
}

static bool has_addresses(const char *symbols)
{
	for (const char *line = symbols; *line; line += *line == '\n') {
		if (line[strspn(line, "0")] != ' ')
			return true;
		line = strchrnul(line, '\n');
	}
	return false;
}

/* Returns the id of the instance's clock, which is its position in "[local] global ...". */
static unsigned int clock_of(struct tracefs_instance *instance)
{
	char *clocks __free(free) = tracing_try_read(instance, "trace_clock");
	unsigned int id = 0;

	for (const char *at = clocks ?: ""; *at && *at != '['; at++)
		id += *at == ' ';
	return id;
}

/*
 * Returns the present time on the instance's clock. The kernel prints a clock
 * of nanoseconds as seconds, cut to a microsecond, so that is rounded up here.
 */
static uint64_t read_clock(struct tracefs_instance *instance)
{
	char *stats __free(free) = tracing_try_read(instance, "per_cpu/cpu0/stats");
	char *value __free(free) = value_of(stats ?: "", "now ts");
	const char *text = value ?: "";
	uint64_t now;

	if (!strchr(text, '.'))
		return parse_digits(text, &now) ? now : UINT64_MAX;
	return scan_decimal(text, NSEC_PER_SEC, &now) ? now + NSEC_PER_USEC : UINT64_MAX;
}

/* Returns the number after @label in the first line of @text, or 0. */
static uint64_t hex_after(const char *text, const char *label)
{
	const char *at = memmem(text, strcspn(text, "\n"), label, strlen(label));

	return at ? strtoull(at + strlen(label), NULL, 16) : 0;
}

static uint64_t until_of(const char *text, unsigned int clock)
{
	const char *at = strstr(text, " until");

	/* The field is "until=TIME,TIME,...", with one time for each clock id. */
	for (unsigned int i = 0; at && i <= clock; i++) {
		at += strcspn(at, "=,\n");
		at = *at == '=' || *at == ',' ? at + 1 : NULL;
	}
	return at ? strtoull(at, NULL, 10) : 0;
}

static const char *next_line(const char *text)
{
	text = strchrnul(text, '\n');
	return text + !!*text;
}

/*
 * Parse kfi_unloaded into an array that the caller frees. Ranges that were
 * freed before any record had been written with @clock are left out.
 */
static struct range *parse_ranges(const char *text, unsigned int clock, size_t *count)
{
	struct range *ranges = NULL;

	for (*count = 0; *text; text = next_line(text)) {
		struct range range = { .text = text };

		if (*text == '\t')
			continue;
		range.start = hex_after(text, " start=");
		range.size = hex_after(text, " size=");
		range.is_taken = hex_after(text, " taken=");
		range.until = until_of(text, clock);
		if (!range.start || !range.until)
			continue;
		ranges = grow_array(ranges, *count, sizeof(*ranges));
		ranges[(*count)++] = range;
	}
	return ranges;
}

/* Whether no other code has had the addresses of @range, apart from reloads of the same module */
static bool has_only_one_owner(const struct range *range, const struct range *all, size_t count)
{
	for (const struct range *other = all; !range->is_taken && other < all + count; other++) {
		bool is_reload = other->start == range->start &&
				 !strncmp(other->text, range->text, strcspn(range->text, " ") + 1);

		if (!is_reload && other->start < range->start + range->size &&
		    range->start < other->start + other->size)
			return false;
	}
	return !range->is_taken;
}

static void print_functions(FILE *out, const struct range *range, uint64_t base)
{
	for (const char *line = next_line(range->text); *line == '\t'; line = next_line(line)) {
		char *name;
		uint64_t offset = strtoull(line, &name, 16);

		fprintf(out, "%016" PRIx64 " t%.*s\t[%.*s]\n", base + offset,
			(int)strcspn(name, "\n"), name,
			(int)strcspn(range->text, ". "), range->text);
	}
}

/*
 * Print the functions of unloaded code in our own encoding. Where no other code
 * has had their addresses, also print them as ordinary symbols, for tools that
 * know only one name for an address.
 */
static void print_unloaded(FILE *out, struct tracefs_instance *instance, uint64_t now)
{
	char *path __free(free) = format("%s/kfi_unloaded", tracefs_tracing_dir());
	char *text __free(free) = read_with_addresses(path);
	size_t count;
	struct range *ranges __free(free) = parse_ranges(text ?: "", clock_of(instance), &count);

	fprintf(out, "%" PRIx64 " t " UNLOADED_HEAD "%" PRIx64 "\n", UNLOADED_SLOT(0), now);
	for (size_t i = 0; i < count; i++) {
		const struct range *range = &ranges[i];

		fprintf(out, "%" PRIx64 " t " UNLOADED_RANGE "%" PRIx64 ":%" PRIx64 ":%" PRIx64
			":%d:%.*s\n", UNLOADED_SLOT(i + 1), range->start, range->size, range->until,
			range->is_taken, (int)strcspn(range->text, " "), range->text);
		print_functions(out, range, UNLOADED_CODE(i + 1));
		if (!has_only_one_owner(range, ranges, count))
			continue;
		print_functions(out, range, range->start);
		fprintf(out, "%" PRIx64 " t " UNLOADED_END "\n", range->start + range->size - 1);
	}
	fprintf(out, "%" PRIx64 " t " UNLOADED_END "\n", UNLOADED_SLOT(count + 1));
}

/*
 * Whether a line of kallsyms names a function, and not data or a label such as
 * $x. @rest is what follows the address.
 */
static bool is_function(const char *rest)
{
	return rest[0] == ' ' && rest[1] && strchr("tTwW", rest[1]) && rest[2] == ' ' &&
	       (isalpha((unsigned char)rest[3]) || rest[3] == '_');
}

/*
 * Print only the first name of each function, which is the one that the kernel
 * prints. libtraceevent would pick any of them, and might show a 64-bit sync()
 * as __ia32_sys_sync.
 */
static void print_without_aliases(FILE *out, const char *symbols)
{
	struct map named = {};

	for (const char *line = symbols; *line; line = next_line(line)) {
		char *rest;
		const uint64_t address = strtoull(line, &rest, 16);

		if (is_function(rest)) {
			if (map_get(&named, address, 0))
				continue;
			map_put(&named, address, 0, rest);
		}
		fwrite(line, next_line(line) - line, 1, out);
	}
	map_free(&named, NULL);
}

static void warn_of_no_addresses(void)
{
	static bool has_warned;

	if (has_warned)
		return;
	warning("/proc/kallsyms gives no addresses, so the trace has no kernel symbols");
	has_warned = true;
}

/**
 * kallsyms_text - the symbols for a trace.dat
 * @instance: the instance that has the records; NULL is the top level
 *
 * The kernel keeps the names of freed code only while some buffer has had records,
 * so call this before the instance is removed.
 *
 * Return: text to free; "" if the kernel gives no addresses.
 */
char *kallsyms_text(struct tracefs_instance *instance)
{
	/* Read kallsyms first: a module unloaded in between is then in both lists, not neither. */
	char *symbols __free(free) = read_with_addresses("/proc/kallsyms");
	char *text = NULL;
	size_t size;
	FILE *out;

	if (!symbols || !has_addresses(symbols)) {
		warn_of_no_addresses();
		return format("%s", "");
	}

	out = must_have(open_memstream(&text, &size));
	print_without_aliases(out, symbols);
	print_unloaded(out, instance, read_clock(instance));
	return must_have(fclose(out) ? NULL : text);
}
