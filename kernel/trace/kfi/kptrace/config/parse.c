// SPDX-License-Identifier: GPL-2.0
/*
 * The grammar of kptrace/config, which Documentation/trace/kptrace.rst describes. Line
 * ends have no meaning: a statement ends when it has all its operands.
 */
#include <kunit/visibility.h>
#include <linux/export.h>
#include <linux/string.h>
#include <linux/string_helpers.h>
#include <linux/threads.h>

#include "config.h"

/**
 * struct kptrace_operand - a word that a statement needs
 * @take: parses the word, and sets the parser's next operand if there is one
 * @absent: the error if a reserved word, or the end of the text, comes instead
 */
struct kptrace_operand {
	enum kfi_error	(*take)(struct kptrace_parser *parser, const struct kfi_token *token);
	enum kfi_error	absent;
};

static enum kfi_error end_line(struct kptrace_parser *parser, enum kptrace_mode mode)
{
	enum kfi_error err;

	parser->line->mode = mode;
	err = kptrace_config_add(parser->config, parser->set, parser->line);
	kptrace_line_free(parser->line);
	parser->line = NULL;
	return err;
}

static enum kfi_error take_mode(struct kptrace_parser *parser, const struct kfi_token *token)
{
	enum kptrace_mode last = parser->verb == KPTRACE_TRACEPOINT ? KPTRACE_OFF : KPTRACE_YES;

	for (enum kptrace_mode mode = 0; mode <= last; mode++) {
		if (!strcasecmp(token->text, kptrace_modes[mode]))
			return end_line(parser, mode);
	}
	return KFI_ERR_NEED_YES_NO;
}

static const struct kptrace_operand mode_operand = { take_mode, KFI_ERR_NEED_YES_NO };

/*
 * A line before the first "set" statement goes to the last set of the config that is
 * being amended, if that set is on. Otherwise it goes to the set "user".
 */
static enum kfi_error choose_set(struct kptrace_parser *parser)
{
	struct list_head *sets = &parser->config->sets;

	if (parser->set)
		return KFI_OK;
	if (list_empty(sets) || !list_last_entry(sets, struct kptrace_set, node)->on)
		return kptrace_config_set(parser->config, kptrace_set_names[KPTRACE_USER],
					  &parser->set);

	parser->set = list_last_entry(sets, struct kptrace_set, node);
	return KFI_OK;
}

static enum kfi_error take_point(struct kptrace_parser *parser, const struct kfi_token *token)
{
	enum kfi_error err = choose_set(parser) ?: kptrace_parse_point(token->text, &parser->line);

	if (err)
		return err;

	parser->line->verb = parser->verb;
	if (parser->verb == KPTRACE_PEG)
		strscpy(parser->line->peg, parser->peg);
	else
		parser->next = &mode_operand;
	return parser->check ? parser->check(parser->set, parser->line) : KFI_OK;
}

static const struct kptrace_operand point_operand = { take_point, KFI_ERR_NEED_POINT };

static enum kfi_error take_peg(struct kptrace_parser *parser, const struct kfi_token *token)
{
	parser->next = &point_operand;
	return strscpy(parser->peg, token->text) > 0 ? KFI_OK : KFI_ERR_NEED_PEG;
}

static const struct kptrace_operand peg_operand = { take_peg, KFI_ERR_NEED_PEG };

static enum kfi_error take_switch(struct kptrace_parser *parser, const struct kfi_token *token)
{
	parser->set->on = !strcasecmp(token->text, "on");
	return parser->set->on || !strcasecmp(token->text, "off") ? KFI_OK : KFI_ERR_NEED_ON_OFF;
}

static const struct kptrace_operand switch_operand = { take_switch, KFI_ERR_NEED_ON_OFF };

static enum kfi_error take_set(struct kptrace_parser *parser, const struct kfi_token *token)
{
	char name[KPTRACE_NAME_SIZE];

	if (strscpy(name, token->text) < 0 || !kfi_made_of(name, strlen(name), "_-"))
		return KFI_ERR_NEED_SET;

	string_lower(name, name);
	parser->next = &switch_operand;
	return kptrace_config_set(parser->config, name, &parser->set);
}

static const struct kptrace_operand set_operand = { take_set, KFI_ERR_NEED_SET };

static enum kfi_error take_depth(struct kptrace_parser *parser, const struct kfi_token *token)
{
	u64 depth;
	enum kfi_error err = kfi_parse_number(token->text, KPTRACE_DEPTH_MAX, &depth);

	if (err == KFI_ERR_NEED_NUMBER)
		return err;
	if (err || !depth)
		return KFI_ERR_STACK_DEPTH;
	parser->config->stack_depth = depth;
	return KFI_OK;
}

static const struct kptrace_operand depth_operand = { take_depth, KFI_ERR_NEED_NUMBER };

static enum kfi_error take_pid(struct kptrace_parser *parser, const struct kfi_token *token)
{
	struct kptrace_config *config = parser->config;
	u64 pid;
	enum kfi_error err = kfi_parse_number(token->text, PID_MAX_LIMIT, &pid);

	if (err)
		return err;
	if (!pid)
		return KFI_ERR_ZERO_PID;

	/* Look the pid up at once: it is in the writer's namespace, and may be reused later. */
	put_pid(config->process);
	config->process = find_get_pid(pid);
	config->pid = pid;
	return KFI_OK;
}

static const struct kptrace_operand pid_operand = { take_pid, KFI_ERR_NEED_NUMBER };

static enum kfi_error freeze_seen(struct kptrace_parser *parser)
{
	parser->config->freeze = true;
	return KFI_OK;
}

static enum kfi_error option_seen(struct kptrace_parser *parser)
{
	return KFI_ERR_RESERVED;
}

static const struct statement {
	const char			*word;
	const struct kptrace_operand	*operand;
	enum kptrace_verb		verb;
	enum kfi_error			(*seen)(struct kptrace_parser *parser);
} statements[] = {
	{ "set",	&set_operand },
	{ "tracepoint",	&point_operand,	KPTRACE_TRACEPOINT },
	{ "starton",	&point_operand,	KPTRACE_STARTON },
	{ "stopon",	&point_operand,	KPTRACE_STOPON },
	{ "peg",	&peg_operand,	KPTRACE_PEG },
	{ "stackdepth",	&depth_operand },
	{ "pid",	&pid_operand },
	{ "freeze",	.seen = freeze_seen },
	{ "option",	.seen = option_seen },
};

static const struct statement *find_statement(const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(statements); i++) {
		if (!strcasecmp(word, statements[i].word))
			return &statements[i];
	}
	return NULL;
}

bool kptrace_is_reserved(const char *word)
{
	return find_statement(word);
}

/* Take the next word of the config. */
enum kfi_error kptrace_parse_token(struct kptrace_parser *parser, const struct kfi_token *token)
{
	const struct statement *statement = token->quoted ? NULL : find_statement(token->text);
	const struct kptrace_operand *operand = parser->next;

	parser->begun = true;
	if (operand) {
		parser->next = NULL;
		return statement ? operand->absent : operand->take(parser, token);
	}

	/* A peg statement is still open, since its last word, "return", is optional. */
	if (parser->line) {
		bool at_return = kfi_token_is(token, kptrace_modes[KPTRACE_RETURN]);
		enum kfi_error err = end_line(parser, at_return ? KPTRACE_RETURN : KPTRACE_NO);

		if (err || at_return)
			return err;
	}

	if (!statement)
		return KFI_ERR_POINT_STATEMENT;
	parser->next = statement->operand;
	parser->verb = statement->verb;
	return statement->seen ? statement->seen(parser) : KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_parse_token);

/* The text has ended. Complete the last statement, or say what it lacks. */
enum kfi_error kptrace_parse_end(struct kptrace_parser *parser)
{
	if (parser->next)
		return parser->next->absent;
	return parser->line ? end_line(parser, KPTRACE_NO) : KFI_OK;
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_parse_end);

/* Free what @parser holds, its config included. */
void kptrace_parser_release(struct kptrace_parser *parser)
{
	kptrace_line_free(parser->line);
	kptrace_config_free(parser->config);
}
EXPORT_SYMBOL_IF_KUNIT(kptrace_parser_release);
