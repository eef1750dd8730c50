/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_KPTRACE_SETUP_H
#define KFI_KPTRACE_SETUP_H

#include "kptrace/options.h"
#include "record/config.h"
#include "record/instance.h"

#define KPTRACE_POINTS	"kptrace/points"
#define KPTRACE_STATUS	"kptrace/status"

/**
 * struct kptrace_setup - the tracer, as the command line wants it
 * @origin: the config file, or NULL for the kernel's defaults
 * @text: its bytes
 * @size: their number
 * @amendment: what the options add
 * @process_fd: the process attached to, or -1
 * @config: kptrace/config
 * @instance: our buffer
 * @undo: the undo_depth() at which tracefs is as it was
 */
struct kptrace_setup {
	const char	*origin;
	char		*text;
	size_t		size;
	char		*amendment;
	int		process_fd;
	struct config	config;
	struct instance	instance;
	unsigned int	undo;
};

void kptrace_prepare(struct kptrace_setup *setup, const struct kptrace_options *options);
void kptrace_arm(struct kptrace_setup *setup, uint64_t buffer_kb);

/* Their steps, for a recorder with a buffer of its own */
void kptrace_init(struct kptrace_setup *setup);
void kptrace_read_config(struct kptrace_setup *setup, const char *given);
void kptrace_claim(struct kptrace_setup *setup);
void kptrace_configure(const struct kptrace_setup *setup);

#endif
