/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_POINT_LIST_H
#define KFI_POINT_LIST_H

#include "record/config.h"

#define KPTRACE_CONFIG	"kptrace/config"
#define KPTRACE_POINTS	"kptrace/points"
#define KPTRACE_STATUS	"kptrace/status"

static inline struct config points_config(void)
{
	return (struct config){ .file = KPTRACE_CONFIG, .status = KPTRACE_STATUS };
}

static inline void points_require(void)
{
	tracing_require("kptrace", KPTRACE_CONFIG, "CONFIG_KFI_KPTRACE");
}

/**
 * struct point - a line of kptrace/points
 * @set: the set that it is in
 * @name: as the config has it
 * @state: armed, off, missing or refused
 * @detail: the symbol that it is on, or why it is on none
 * @hits: how often it fired
 * @misses: how often it was reached and could not
 */
struct point {
	const char	*set;
	const char	*name;
	const char	*state;
	const char	*detail;
	uint64_t	hits;
	uint64_t	misses;
};

bool point_next(char **text, struct point *point);
bool point_has_failed(const struct point *point);

#endif
