// SPDX-License-Identifier: GPL-2.0
/* kfi/config: connects the shared config file to kfi's parser and to the instance */
#include "files.h"

static void config_print(struct trace_array *tr, struct seq_buf *out)
{
	guard(mutex)(&kfi_lock);
	kfi_config_print(tr->kfi->config, out);
}

static void *config_begin(struct trace_array *tr, bool amend)
{
	if (!amend)
		return kfi_draft_new(NULL);

	guard(mutex)(&kfi_lock);
	return kfi_draft_new(tr->kfi->config);
}

static enum kfi_error config_token(void *data, const struct kfi_token *token)
{
	struct kfi_draft *draft = data;

	return kfi_parse_token(&draft->parser, token);
}

static enum kfi_error config_commit(struct trace_array *tr, void *data)
{
	struct kfi_draft *draft = data;
	enum kfi_error err = kfi_parse_end(&draft->parser);

	if (err)
		return err;

	guard(mutex)(&kfi_lock);
	return kfi_instance_configure(tr->kfi, &draft->parser.config);
}

static void config_free(void *draft)
{
	kfi_draft_free(draft);
}

static void config_refused(struct trace_array *tr, unsigned int line, enum kfi_error err)
{
	guard(mutex)(&kfi_lock);
	snprintf(tr->kfi->error, sizeof(tr->kfi->error), "line %u: %s", line, kfi_error_text(err));
}

const struct kfi_config_ops kfi_config_file = {
	.fops		= KFI_CONFIG_FOPS,
	.path		= "kfi/config",
	.print		= config_print,
	.begin		= config_begin,
	.token		= config_token,
	.commit		= config_commit,
	.free		= config_free,
	.refused	= config_refused,
};
