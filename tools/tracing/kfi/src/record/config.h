/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_CONFIG_H
#define KFI_CONFIG_H

#include "record/tracing.h"

/* What the kernel takes */
#define CONFIG_SIZE_MAX	(256 * 1024UL)

/**
 * struct config - a tracer's config file
 * @instance: whose it is; NULL for the top level
 * @file: its path there
 * @status: the file with the "error:" line; NULL if write() returns every error
 * @saved: the text to put back
 */
struct config {
	struct tracefs_instance	*instance;
	const char		*file;
	const char		*status;
	char			*saved;
};

char *config_load(const char *path, size_t *size);
__noreturn void config_unreadable(const char *path);
void config_save(struct config *config);
bool config_restore(struct config *config);
void config_replace(const struct config *config, const char *origin, const void *text, size_t size);
void config_amend(const struct config *config, const char *text);

#endif
