// SPDX-License-Identifier: GPL-2.0
/* The commands of kfi/control. One that finds its work done succeeds. */
#include <linux/string.h>

#include "clocks.h"
#include "files.h"
#include "sequence.h"

static enum kfi_error prime(struct kfi_instance *kfi)
{
	if (!READ_ONCE(kfi->users))
		return KFI_ERR_IDLE;

	kfi_close_run(kfi, KFI_BY_CONFIG);
	return kfi_prime(kfi, 0);
}

static enum kfi_error start(struct kfi_instance *kfi)
{
	struct kfi_engine *engine = &kfi->engine;
	enum kfi_error err = KFI_OK;

	if (!READ_ONCE(kfi->users))
		return KFI_ERR_IDLE;
	if (!kfi_engine_is_on(engine))
		return KFI_ERR_TRACING_OFF;

	if (kfi_engine_state(engine) == KFI_CLOSED)
		err = kfi_prime(kfi, 0);
	kfi_run_start(engine, KFI_BY_USER, 0, kfi_run_clock(engine));
	return err;
}

/* For a run that has started this is a trigger. Otherwise it ends the sequence. */
static enum kfi_error stop(struct kfi_instance *kfi)
{
	kfi_run_end(&kfi->engine, KFI_BY_USER);
	return KFI_OK;
}

static const struct {
	const char	*word;
	enum kfi_error	(*run)(struct kfi_instance *kfi);
} commands[] = {
	{ "prime",	prime },
	{ "start",	start },
	{ "stop",	stop },
	{ "reset",	kfi_instance_reset },
};

enum kfi_error kfi_control(struct kfi_instance *kfi, const char *command)
{
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		enum kfi_error err;

		if (strcasecmp(command, commands[i].word))
			continue;

		kfi_settle(kfi);
		err = commands[i].run(kfi);
		kfi_settle(kfi);
		return err;
	}
	return KFI_ERR_COMMAND;
}
