// SPDX-License-Identifier: GPL-2.0
/* kfi/config */
#include "func/config/config.h"
#include "language.h"

static enum kfi_error any_name(struct kfi_parser *parser, const struct kfi_name *name)
{
	struct kfi_name modern = *name;

	kfi_name_modernize(&modern);
	kfi_name_matches(&modern, "module", "function.isra.0");
	return KFI_OK;
}

enum kfi_error parse_and_print(struct writer *writer, struct seq_buf *out)
{
	struct kfi_parser parser = { .config = kfi_config_new(), .check = any_name };
	struct kfi_token token;
	enum kfi_error err;

	do {
		err = next_word(writer, &token) ?:
		      token.text ? kfi_parse_token(&parser, &token) : kfi_parse_end(&parser);
	} while (!err && token.text);

	if (!err) {
		struct kfi_config *copy __free(kfi_config) = kfi_config_copy(parser.config);

		kfi_config_print(copy, out);
	}
	kfi_config_free(parser.config);
	return err;
}
