// SPDX-License-Identifier: GPL-2.0
/* kptrace/config: connects the config file of text/ to kptrace's parser and to its plan. */
#include <linux/namei.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

#include "internal.h"

/*
 * Look up the file of a point in a program. This is done during the write, since the
 * path is relative to the writer's root. A file that is not found is no error here:
 * the point is then listed as "missing".
 */
static enum kfi_error find_file(struct kptrace_line *line)
{
	char *path __free(kfree) = kstrdup(line->symbol, GFP_KERNEL);
	int ret;

	if (!path)
		return KFI_ERR_NO_MEMORY;
	*strrchr(path, ':') = '\0';

	/* A writer that exits with the file open has lost its root by the time of the close. */
	ret = current->fs ? kern_path(path, LOOKUP_FOLLOW, &line->file) : -ENOENT;
	if (ret)
		line->file = (struct path){ };
	return ret == -ENOMEM ? KFI_ERR_NO_MEMORY : KFI_OK;
}

/*
 * Check that a trigger can fire, by planning a config of this line alone. The write
 * itself can then fail, and error_log can point at the name.
 */
static enum kfi_error try_trigger(const struct kptrace_set *set, const struct kptrace_line *line)
{
	struct kptrace_config *config = kptrace_config_new();
	struct kptrace_plan *plan = NULL;
	struct kptrace_set *copy;
	const char *culprit;
	enum kfi_error err;

	if (!config)
		return KFI_ERR_NO_MEMORY;

	guard(mutex)(&kptrace_lock);

	err = kptrace_config_set(config, set->name, &copy) ?:
	      kptrace_config_add(config, copy, line) ?:
	      kptrace_plan_new(config, &plan) ?:
	      kptrace_plan_check(plan, &culprit);
	kptrace_plan_free(plan);
	kptrace_config_free(config);
	return err;
}

static enum kfi_error check_line(const struct kptrace_set *set, struct kptrace_line *line)
{
	enum kfi_error err = kptrace_in_user_space(line) ? find_file(line) : KFI_OK;

	if (!err && set->on && kptrace_is_trigger(line))
		err = try_trigger(set, line);
	return err;
}

static void config_print(struct trace_array *tr, struct seq_buf *out)
{
	const struct kptrace_config *config;

	guard(mutex)(&kptrace_lock);

	config = kptrace_current_config();
	if (config)
		kptrace_config_print(config, out);
}

static struct kptrace_config *copy_current_config(void)
{
	const struct kptrace_config *config;

	guard(mutex)(&kptrace_lock);

	config = kptrace_current_config();
	return config ? kptrace_config_copy(config) : NULL;
}

static void *config_begin(struct trace_array *tr, bool amend)
{
	struct kptrace_parser *parser __free(kfree) = kzalloc(sizeof(*parser), GFP_KERNEL);

	if (!parser)
		return NULL;

	parser->begun = amend;
	parser->check = check_line;
	parser->config = amend ? copy_current_config() : kptrace_config_new();
	return parser->config ? no_free_ptr(parser) : NULL;
}

static enum kfi_error config_token(void *parser, const struct kfi_token *token)
{
	return kptrace_parse_token(parser, token);
}

static enum kfi_error config_commit(struct trace_array *tr, void *data)
{
	struct kptrace_parser *parser = data;
	enum kfi_error err = kptrace_parse_end(parser);

	if (err)
		return err;

	if (!parser->begun) {
		kptrace_config_free(parser->config);
		parser->config = NULL;
	}

	guard(mutex)(&kptrace_lock);
	return kptrace_configure(&parser->config);
}

static void config_free(void *parser)
{
	kptrace_parser_release(parser);
	kfree(parser);
}

static void config_refused(struct trace_array *tr, unsigned int line, enum kfi_error err)
{
	guard(mutex)(&kptrace_lock);
	snprintf(kptrace_error, sizeof(kptrace_error), "line %u: %s", line, kfi_error_text(err));
}

const struct kfi_config_ops kptrace_config_ops = {
	.fops		= KFI_CONFIG_FOPS,
	.path		= "kptrace/config",
	.print		= config_print,
	.begin		= config_begin,
	.token		= config_token,
	.commit		= config_commit,
	.free		= config_free,
	.refused	= config_refused,
};
