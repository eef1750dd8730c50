// SPDX-License-Identifier: GPL-2.0
/*
 * Starting one boot run. This may be before interrupts are on, long before
 * tracefs, and before the rest of bootconfig is applied.
 */
#define pr_fmt(fmt) "kfi: " fmt

#include <linux/bootconfig.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "../tracer.h"
#include "boot.h"

/* Sizes are per CPU. With a mintime up to MINTIME_DETAILED, a boot keeps millions of calls. */
#define BUFFER_SIZE		SZ_8M
#define BUFFER_SIZE_DETAILED	SZ_32M
#define MINTIME_DETAILED	(50 * NSEC_PER_USEC)
/* All the buffers together take at most the memory divided by this. */
#define MEMORY_SHARE		16

static const char preset[] __initconst =
	"begin trigger start entry " KFI_START_KERNEL " trigger stop entry " KFI_TO_USERSPACE
	" filter mintime 500 end";

/*
 * While the kernel boots, nothing may clear or resize the buffer of a boot run.
 * The callers hold no lock, but no instance changes before init runs.
 */
bool kfi_has_boot_run(const struct trace_array *tr)
{
	return system_state < SYSTEM_RUNNING && tr->kfi && tr->kfi->after_boot;
}

bool kfi_refuses_tracer(const struct trace_array *tr, const char *name)
{
	if (!kfi_has_boot_run(tr) || !strcmp(name, "kfi"))
		return false;

	pr_warn("tracer %s would erase the boot run; use another instance, or kfi=off\n", name);
	return true;
}

static enum kfi_error __init load(struct kfi_lexer *lexer, const char *text, size_t len)
{
	enum kfi_error err = kfi_lexer_feed(lexer, text, len);

	kfi_lexer_end(lexer);
	return err;
}

/* Amend *@config, or the defaults if that is NULL, by the rest of @lexer's text. */
static enum kfi_error __init amend(struct kfi_config **config, struct kfi_lexer *lexer)
{
	struct kfi_draft *draft __free(kfi_draft) = kfi_draft_new(*config);
	enum kfi_error err = draft ? KFI_OK : KFI_ERR_NO_MEMORY;
	struct kfi_token token;

	while (!err) {
		err = kfi_lexer_next(lexer, &token);
		if (err || !token.text)
			break;
		err = kfi_parse_token(&draft->parser, &token);
	}

	err = err ?: kfi_parse_end(&draft->parser);
	if (!err)
		swap(*config, draft->parser.config);
	return err;
}

static enum kfi_error __init load_preset(struct kfi_config **config)
{
	struct kfi_lexer *lexer __free(kfree) = kzalloc(sizeof(*lexer), GFP_KERNEL);
	enum kfi_error err;

	if (!lexer)
		return KFI_ERR_NO_MEMORY;

	err = load(lexer, preset, strlen(preset)) ?: amend(config, lexer);
	kfi_lexer_free(lexer);
	return err;
}

/* The preset starts at once, so a start trigger that is added to it could never fire. */
static void __init yield_to_other_start(struct kfi_block *block)
{
	if (strcmp(block->trigger[KFI_START_ENTRY], KFI_START_KERNEL) ||
	    (!block->trigger[KFI_START_EXIT] && block->bounds.start_time == KFI_NEVER))
		return;

	kfree(block->trigger[KFI_START_ENTRY]);
	block->trigger[KFI_START_ENTRY] = NULL;
}

/* Most failures are quick, so the mintime of the preset would hide them. */
static void __init yield_to_failed(struct kfi_block *block)
{
	if (!block->filters.has_mintime && block->values.failed)
		block->filters.mintime = 0;
	block->filters.has_mintime = true;
}

static enum kfi_error __init parse(struct kfi_config **config, struct kfi_lexer *lexer)
{
	struct kfi_token first;
	enum kfi_error err = kfi_lexer_next(lexer, &first);

	if (err)
		return err;

	if (!first.text || !kfi_token_is(&first, "boot")) {
		kfi_lexer_rewind(lexer);
		return amend(config, lexer);
	}

	err = load_preset(config);
	if (err)
		return err;

	/* The amendment sets this again if it has a mintime of its own. */
	(*config)->blocks[0]->filters.has_mintime = false;
	err = amend(config, lexer);
	yield_to_other_start((*config)->blocks[0]);
	yield_to_failed((*config)->blocks[0]);
	return err;
}

static void __init report(const struct kfi_boot_run *run, const struct kfi_lexer *lexer,
			  enum kfi_error err)
{
	struct kfi_excerpt excerpt = { .line = 1 };
	struct kfi_instance *kfi;
	char where[64];

	if (lexer)
		kfi_lexer_excerpt(lexer, &excerpt);
	snprintf(where, sizeof(where), "kfi: %.40s:%u", kbasename(run->source), excerpt.line);
	kfi_error_log(run->tr, where, excerpt.text, excerpt.column, err);
	pr_err("no boot run: %s, line %u, at \"%s\": %s\n", run->source, excerpt.line,
	       excerpt.text + min_t(size_t, excerpt.column, strlen(excerpt.text)),
	       kfi_error_text(err));

	guard(mutex)(&kfi_lock);
	kfi = kfi_instance_get(run->tr);
	if (kfi)
		snprintf(kfi->error, sizeof(kfi->error), "%.40s, line %u: %s",
			 kbasename(run->source), excerpt.line, kfi_error_text(err));
}

static const char * __init setting(const struct kfi_boot_run *run, const char *key)
{
	const char *value = NULL;

	if (IS_ENABLED(CONFIG_BOOT_CONFIG) && run->node)
		value = xbc_node_find_value(run->node, key, NULL);
	return value && *value ? value : NULL;
}

/* This is done twice: kfi's own options are known only once it is the tracer. */
static void __init apply_options(const struct kfi_boot_run *run)
{
	struct xbc_node *item;
	const char *value;
	char option[64];

	if (run->tr == top_trace_array())
		trace_boot_apply_options();
	if (!IS_ENABLED(CONFIG_BOOT_CONFIG) || !run->node)
		return;

	xbc_node_for_each_array_value(run->node, "options", item, value) {
		if (strscpy(option, value) > 0)
			trace_set_options(run->tr, option);
	}
}

static unsigned long __init present_size(const struct trace_array *tr)
{
	return ring_buffer_size(tr->array_buffer.buffer, raw_smp_processor_id());
}

static unsigned long __init buffer_size(const struct kfi_boot_run *run,
					const struct kfi_config *config)
{
	unsigned long share = totalram_pages() / MEMORY_SHARE / num_possible_cpus();
	const char *asked = setting(run, "buffer_size");
	unsigned long size = BUFFER_SIZE;

	if (asked)
		return max_t(unsigned long, memparse(asked, NULL), PAGE_SIZE);
	if (trace_boot_buffer_size())
		return trace_boot_buffer_size();

	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		const struct kfi_block *block = config->blocks[i];

		if (block->filters.mintime <= MINTIME_DETAILED && !block->values.failed)
			size = BUFFER_SIZE_DETAILED;
	}
	return min(size >> PAGE_SHIFT, share) << PAGE_SHIFT;
}

/* trace_boot.c would do this later, and so erase the records that the run had by then. */
static enum kfi_error __init set_up_buffer(const struct kfi_boot_run *run,
					   struct kfi_config *config)
{
	const char *clock = setting(run, "trace_clock");
	unsigned long size = buffer_size(run, config);
	char no_overwrite[] = "nooverwrite";

	/* Shrinking a buffer switches interrupts on. */
	if (early_boot_irqs_disabled)
		size = max(size, present_size(run->tr));
	if (tracing_resize_ring_buffer(run->tr, size, RING_BUFFER_ALL_CPUS) < 0)
		return KFI_ERR_NO_MEMORY;
	if (clock && tracing_set_clock(run->tr, clock))
		pr_warn("bootconfig: there is no trace_clock \"%s\"\n", clock);

	/* The start of the boot matters most, unless an option asks for a flight recorder. */
	trace_set_options(run->tr, no_overwrite);
	apply_options(run);
	for (unsigned int i = 0; i < config->nr_blocks; i++)
		config->blocks[i]->bounds.full |= !(run->tr->trace_flags & TRACE_ITER_OVERWRITE);
	return KFI_OK;
}

/* Most of a boot is short calls, and tracing them can make an initcall several times as long. */
static void __init count_dropped_calls(struct kfi_config *config)
{
	for (unsigned int i = 0; i < config->nr_blocks; i++) {
		struct kfi_block *block = config->blocks[i];

		if (!block->dropped && (block->filters.mintime || tracing_thresh))
			block->dropped = KFI_OPTION_ON;
	}
}

/* Make *@config the instance's until its tracer next changes. */
static enum kfi_error __init install(struct trace_array *tr, struct kfi_config **config)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);

	kfi = kfi_instance_get(tr);
	if (!kfi)
		return KFI_ERR_NO_MEMORY;

	count_dropped_calls(*config);
	kfi->after_boot = kfi->config;
	kfi->config = no_free_ptr(*config);
	kfi->restore_overwrite = !(tr->trace_flags & TRACE_ITER_OVERWRITE);
	return KFI_OK;
}

static void __init select_tracer(const struct kfi_boot_run *run)
{
	int ret;

	if (run->tr->current_trace != &nop_trace)
		kfi_refuses_tracer(run->tr, run->tr->current_trace->name);

	ret = kfi_register_tracer() ?: tracing_set_tracer(run->tr, "kfi");
	if (ret) {
		pr_err("no boot run: the tracer could not be selected (%pe)\n", ERR_PTR(ret));
		guard(mutex)(&trace_types_lock);
		guard(mutex)(&kfi_lock);
		kfi_instance_deselect(run->tr->kfi);
		return;
	}

	apply_options(run);
	disable_tracing_selftest("running a kfi boot run");
	pr_info("boot run from %s in %s, with %lu KiB for each CPU\n", run->source,
		run->tr->name ?: "the top instance", present_size(run->tr) / SZ_1K);
}

void __init kfi_start_boot_run(const struct kfi_boot_run *run)
{
	struct kfi_lexer *lexer __free(kfree) = kzalloc(sizeof(*lexer), GFP_KERNEL);
	struct kfi_config *config __free(kfi_config) = NULL;
	enum kfi_error err;

	if (!lexer) {
		report(run, NULL, KFI_ERR_NO_MEMORY);
		return;
	}

	err = load(lexer, run->text, run->len) ?: parse(&config, lexer) ?:
	      set_up_buffer(run, config) ?: install(run->tr, &config);
	if (err)
		report(run, lexer, err);
	else
		select_tracer(run);
	kfi_lexer_free(lexer);
}
