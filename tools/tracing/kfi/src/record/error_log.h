/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KFI_ERROR_LOG_H
#define KFI_ERROR_LOG_H

char *error_log_explain(const char *before, const char *after, const char *file,
			const char *origin);

#endif
