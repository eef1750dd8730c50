// SPDX-License-Identifier: GPL-2.0
/* Prints a request in its canonical form, which can be written back */
#include <kunit/visibility.h>
#include <linux/seq_buf.h>

#include "request.h"

static void print_name(struct seq_buf *out, const struct kfi_name *name)
{
	seq_buf_printf(out, "%s%s%s", name->module, name->module[0] ? ":" : "", name->symbol);
}

/**
 * ksym_print_steps - print what a request has between its symbol and its length
 * @out: the text so far
 * @request: the request
 * @offset: the offset from the symbol, if that is a variable
 * @further: is added to the last offset, to name a later piece of a range
 */
void ksym_print_steps(struct seq_buf *out, const struct ksym_request *request, unsigned long offset,
		      unsigned long further)
{
	const struct ksym_path *path = &request->path;
	unsigned int done = 0;

	if (request->has_cpu)
		seq_buf_printf(out, "@%u", request->cpu);
	if (path->source == KSYM_FROM_ARG)
		seq_buf_printf(out, "(arg%u)", path->arg);
	if (path->source == KSYM_FROM_RESULT)
		seq_buf_puts(out, "(result)");

	if (ksym_request_has_function(request))
		offset = path->offsets[done++];
	if (done == path->nr_pointers)
		offset += further;

	/* An arrow right after a function stands for its first offset, so keep that even if 0. */
	if (offset || (done && done < path->nr_pointers))
		seq_buf_printf(out, "+%lu", offset);

	while (done < path->nr_pointers) {
		offset = path->offsets[done++];
		seq_buf_printf(out, "->%lu", offset + (done == path->nr_pointers ? further : 0));
	}
}

static void print_test(struct seq_buf *out, const struct ksym_test *test)
{
	/* "< 0" is signed by itself, and any other test of zero only as "-0". */
	const bool minus = test->is_signed && (test->operand || test->kind != KFI_IF_BELOW);

	seq_buf_printf(out, test->kind == KFI_IF_BITS ? " %s %s0x%llx" : " %s %s%llu",
		       kfi_test_names[test->kind], minus ? "-" : "",
		       minus ? -test->operand : test->operand);
}

static void print_object_options(struct seq_buf *out, const struct ksym_options *options)
{
	const struct ksym_when *when = &options->when;

	if (when->test.kind) {
		if (when->arg)
			seq_buf_printf(out, " when arg%u/%u", when->arg, when->len);
		else
			seq_buf_printf(out, " when +%lu/%u", when->offset, when->len);
		print_test(out, &when->test);
	}
	if (options->nth)
		seq_buf_printf(out, " nth %llu", options->nth);
	if (options->until_arg) {
		seq_buf_puts(out, " until ");
		print_name(out, &options->until);
		seq_buf_printf(out, "(arg%u)", options->until_arg);
	}
	if (options->freed)
		seq_buf_puts(out, " freed");
}

static void print_options(struct seq_buf *out, const struct ksym_options *options)
{
	seq_buf_printf(out, "%s%s%s%s%s", options->stack ? " stack" : "",
		       options->changed ? " changed" : "", options->stop ? " stop" : "",
		       options->count ? " count" : "", options->all ? " all" : "");
	if (options->test.kind) {
		seq_buf_puts(out, " if");
		print_test(out, &options->test);
	}
	if (options->limit)
		seq_buf_printf(out, " limit %llu", options->limit);
	if (options->rate)
		seq_buf_printf(out, " rate %llu", options->rate);
	print_object_options(out, options);
}

/* Print @request. Unless @show_address, an address is printed as zero. */
void ksym_request_print(struct seq_buf *out, const struct ksym_request *request, bool show_address)
{
	if (request->name.kind == KFI_NAME_ADDRESS)
		seq_buf_printf(out, "0x%016lx", show_address ? request->name.address : 0);
	else
		print_name(out, &request->name);

	ksym_print_steps(out, request, request->offset, 0);
	if (request->len)
		seq_buf_printf(out, "/%u", request->len);
	if (request->path.mask)
		seq_buf_printf(out, "&0x%llx", request->path.mask);
	seq_buf_printf(out, ":%c%c-", request->mode & KSYM_READ ? 'r' : '-',
		       request->mode & KSYM_WRITE ? 'w' : '-');
	print_options(out, &request->options);
}
EXPORT_SYMBOL_IF_KUNIT(ksym_request_print);
