// SPDX-License-Identifier: GPL-2.0
/* ksym_trace_filter */
#include "ksym/config/request.h"
#include "language.h"

enum kfi_error parse_and_print(struct writer *writer, struct seq_buf *out)
{
	struct ksym_request request;
	struct kfi_token token;
	enum kfi_error err = write_the_rest(writer) ?: next_word(writer, &token);

	while (!err && token.text) {
		err = ksym_request_parse(&writer->lexer, &token, &request);
		/* A removal is never read back. */
		if (err || !request.mode)
			continue;
		ksym_request_print(out, &request, true);
		seq_buf_putc(out, '\n');
	}
	return err;
}
