// SPDX-License-Identifier: GPL-2.0
/* kptrace/config */
#include "kptrace/config/config.h"
#include "language.h"

enum kfi_error parse_and_print(struct writer *writer, struct seq_buf *out)
{
	struct kptrace_parser parser = { .config = kptrace_config_new() };
	struct kfi_token token;
	enum kfi_error err;

	do {
		err = next_word(writer, &token) ?:
		      token.text ? kptrace_parse_token(&parser, &token) :
				   kptrace_parse_end(&parser);
	} while (!err && token.text);

	if (!err) {
		struct kptrace_config *copy = kptrace_config_copy(parser.config);

		kptrace_config_print(copy, out);
		kptrace_config_free(copy);
	}
	kptrace_parser_release(&parser);
	return err;
}
