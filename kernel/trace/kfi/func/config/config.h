/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of kfi/config, and its parser. Other directories include only this header. */
#ifndef _KFI_FUNC_CONFIG_H
#define _KFI_FUNC_CONFIG_H

#include <linux/cleanup.h>
#include <linux/limits.h>
#include <linux/uidgid.h>

#include "namelist.h"
#include "parse.h"

struct seq_buf;

/* The messages in text/errors.c name these limits. Each glob is tried on every function. */
#define KFI_GLOBS_MAX	256
#define KFI_BLOCKS_MAX	64
#define KFI_ERRNOS_MAX	32
#define KFI_ARG_TESTS_MAX 8
#define KFI_LAST_ARG	6

#define KFI_NEVER	U64_MAX

/* A trigger takes these as it takes a function, but they are stages of the boot. */
#define KFI_START_KERNEL	"start_kernel"
#define KFI_TO_USERSPACE	"to_userspace"

enum kfi_context {
	KFI_CONTEXT_ANY,
	KFI_CONTEXT_NOINTS,
	KFI_CONTEXT_ONLYINTS,
};

enum kfi_option {
	KFI_OPTION_UNSET,
	KFI_OPTION_ON,
	KFI_OPTION_OFF,
};

/**
 * struct kfi_filters - the filters that have a single value
 * @mintime: in ns; shorter calls are dropped
 * @maxtime: in ns; longer calls are dropped, unless this is 0
 * @has_mintime: if not, tracing_thresh stands in for @mintime
 * @context: tasks, interrupts or both
 * @depth: calls this deep or deeper are dropped, unless this is 0
 * @uid: calls by other users are dropped, if this is valid
 */
struct kfi_filters {
	u64			mintime;
	u64			maxtime;
	bool			has_mintime;
	enum kfi_context	context;
	unsigned int		depth;
	kuid_t			uid;
};

/**
 * struct kfi_bounds - the rest of what starts and stops a run; times are in ns
 * @start_time: on the local clock, or KFI_NEVER
 * @relative: @start_time counts from when the run is primed with tracing on
 * @stop_time: from the start, or KFI_NEVER
 * @slow: a call must be longer than this to fire KFI_STOP_SLOW
 * @full: stop before the buffer loses a record
 * @logentries: stop when this many calls have been kept, unless this is 0
 */
struct kfi_bounds {
	u64	start_time;
	bool	relative;
	u64	stop_time;
	u64	slow;
	bool	full;
	u64	logentries;
};

/**
 * struct kfi_arg_test - one "filter arg"
 * @operand: the value to compare with; a negative one is sign-extended
 * @is_negative: @operand was written with a minus sign
 * @arg: which argument, from 0
 * @test: the comparison
 */
struct kfi_arg_test {
	u64		operand;
	bool		is_negative;
	u8		arg;
	enum kfi_test	test;
};

/**
 * struct kfi_value_rules - the statements about results and arguments
 * @result: "option result"
 * @args: "option args"
 * @failed: "filter failed"
 * @nr_errors: the number of @errors; with none, any error will do
 * @nr_tests: the number of @tests
 * @errors: the errnos of "filter failed"
 * @tests: each "filter arg"
 */
struct kfi_value_rules {
	bool			result;
	bool			args;
	bool			failed;
	u8			nr_errors;
	u8			nr_tests;
	u16			errors[KFI_ERRNOS_MAX];
	struct kfi_arg_test	tests[KFI_ARG_TESTS_MAX];
};

/**
 * struct kfi_block - one "begin ... end": what one run does
 * @trigger: the canonical text of each trigger's function, or NULL
 * @bounds: the other triggers
 * @filters: the filters with a single value
 * @funclist: "filter funclist"
 * @under: "filter under"
 * @values: the statements about results and arguments
 * @tested: the canonical text of the function of each of their tests
 * @dropped: "option dropped": count the calls under mintime beneath each kept one
 * @autorepeat: after the stop, prime this block again
 * @freeze: after the stop, switch the buffer off
 * @prune: unhook the functions that are hot and far under mintime
 */
struct kfi_block {
	const char		*trigger[KFI_NR_TRIGGERS];
	struct kfi_bounds	bounds;
	struct kfi_filters	filters;
	struct kfi_list		funclist;
	struct kfi_list		under;
	struct kfi_value_rules	values;
	const char		*tested[KFI_ARG_TESTS_MAX];
	enum kfi_option		dropped;
	bool			autorepeat;
	bool			freeze;
	bool			prune;
};

/**
 * struct kfi_config - the blocks, which run one after another
 * @globs: the number of globs in all blocks
 * @name_bytes: the size of all their lists as text
 * @nr_blocks: the number of blocks, at least 1
 * @blocks: the blocks, in order
 */
struct kfi_config {
	unsigned int		globs;
	size_t			name_bytes;
	unsigned int		nr_blocks;
	struct kfi_block	*blocks[KFI_BLOCKS_MAX];
};

static inline struct kfi_block *kfi_config_last(const struct kfi_config *config)
{
	return config->blocks[config->nr_blocks - 1];
}

static inline bool kfi_names_error(const struct kfi_value_rules *rules, u16 error)
{
	for (unsigned int i = 0; i < rules->nr_errors; i++) {
		if (rules->errors[i] == error)
			return true;
	}
	return false;
}

/* Whoever filters or stops on a failure wants to see it too. */
static inline bool kfi_block_logs_results(const struct kfi_block *block)
{
	return block->values.result || block->values.failed || block->trigger[KFI_STOP_FAILED];
}

static inline bool kfi_block_reads_values(const struct kfi_block *block)
{
	return kfi_block_logs_results(block) || block->values.args || block->values.nr_tests;
}

bool kfi_is_boot_stage(const char *text);
bool kfi_block_starts_at(const struct kfi_block *block, const char *stage);
bool kfi_block_stops_at(const struct kfi_block *block, const char *stage);

enum kfi_error kfi_config_add_block(struct kfi_config *config);
enum kfi_error kfi_config_add_name(struct kfi_config *config, struct kfi_list *list,
				   const char *text);
enum kfi_error kfi_config_set_trigger(struct kfi_config *config, enum kfi_trigger trigger,
				      const char *text);
enum kfi_error kfi_config_add_test(struct kfi_config *config, const char *text);

struct kfi_config *kfi_config_new(void);
struct kfi_config *kfi_config_copy(const struct kfi_config *config);
void kfi_config_free(struct kfi_config *config);

/* config_text.c */
void kfi_config_print(const struct kfi_config *config, struct seq_buf *out);
bool kfi_config_is_default(const struct kfi_config *config);

DEFINE_FREE(kfi_config, struct kfi_config *, kfi_config_free(_T))

#endif /* _KFI_FUNC_CONFIG_H */
