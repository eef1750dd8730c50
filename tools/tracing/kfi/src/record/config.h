/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_CONFIG_H
#define KFI_CONFIG_H

#include "util/base.h"

/* What the kernel takes */
#define CONFIG_SIZE_MAX	(256 * 1024UL)

/**
 * struct config - a tracer's config file at the top level of tracefs
 * @file: its path there
 * @status: the file with the "error:" line
 * @saved: the text to put back
 */
struct config {
	const char	*file;
	const char	*status;
	char		*saved;
};

void config_save(struct config *config);
void config_replace(const struct config *config, const char *origin, const void *text, size_t size);
void config_amend(const struct config *config, const char *text);

#endif
