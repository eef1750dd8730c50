// SPDX-License-Identifier: GPL-2.0
/* Taking the tracer, and arming it as the command line says */
#include <errno.h>
#include <string.h>

#include "kptrace/amendment.h"
#include "kptrace/setup.h"
#include "record/ending.h"
#include "record/undo.h"
#include "util/file.h"
#include "util/text.h"

#define KPTRACE_CONFIG	"kptrace/config"

/* Die unless the kernel has the tracer. The config is as yet empty. */
void kptrace_init(struct kptrace_setup *setup)
{
	*setup = (struct kptrace_setup){
		.process_fd = -1,
		.config = { .file = KPTRACE_CONFIG, .status = KPTRACE_STATUS },
		.instance = { .name = "kfi-kptrace" },
	};
	tracing_require("kptrace", KPTRACE_CONFIG, "CONFIG_KFI_KPTRACE");
}

/* @given is NULL for the installed file. */
void kptrace_read_config(struct kptrace_setup *setup, const char *given)
{
	setup->origin = given ?: KPTRACE_CONF;
	setup->text = read_file(setup->origin, CONFIG_SIZE_MAX, &setup->size);
	if (setup->text)
		return;

	if (given || errno != ENOENT)
		config_unreadable(setup->origin);
	say("there is no %s; using the kernel's default sets", setup->origin);
	setup->origin = NULL;
}

/* Find all that is needed, and change nothing yet. */
void kptrace_prepare(struct kptrace_setup *setup, const struct kptrace_options *options)
{
	struct functions functions = {};

	kptrace_init(setup);
	kptrace_read_config(setup, options->config);

	if (options->pid) {
		char *error;

		setup->process_fd = open_process(options->pid);
		error = process_find_functions(options->pid, options->symbols,
					       options->symbol_count, &functions);
		if (error)
			die("%s", error);
	}
	setup->amendment = kptrace_amendment(options, &functions);
	functions_free(&functions);
}

static void mind_other_users(void)
{
	char *status __free(free) = tracing_read(NULL, KPTRACE_STATUS);
	char *state __free(free) = value_of(status, "state");

	if (!state || !strcmp(state, "idle"))
		return;

	/* A new config restarts the logging, which would overwrite what a stopon has kept. */
	if (!strcmp(state, "paused"))
		die("the tracer is in use and stopped; save that trace, then select nop");

	warning("the tracer is in use; its other users get this config until the end");
	/* A freeze in our config acts on their buffer too. */
	tracing_keep_on();
}

/* Become the tracer's one recorder, and push the steps that give it back. */
void kptrace_claim(struct kptrace_setup *setup)
{
	if (!tracing_lock(KPTRACE_STATUS))
		die("another kptrace is recording, and the tracer has only one config");
	instance_remove_stale(&setup->instance);

	setup->undo = undo_depth();
	mind_other_users();
	config_save(&setup->config);
}

void kptrace_configure(const struct kptrace_setup *setup)
{
	config_replace(&setup->config, setup->origin, setup->text, setup->size);
	if (*setup->amendment)
		config_amend(&setup->config, setup->amendment);
}

/* The buffer is left switched off. Signals must be held back; see ending_init(). */
void kptrace_arm(struct kptrace_setup *setup, uint64_t buffer_kb)
{
	kptrace_claim(setup);
	instance_claim(&setup->instance);
	undo_guard();

	kptrace_configure(setup);
	instance_create(&setup->instance, buffer_kb);
	instance_set_tracer(&setup->instance, "kptrace");
}
