/* SPDX-License-Identifier: GPL-2.0 */
/* Standard output: colours, untrusted text, and redirection to a file */
#ifndef KFI_STYLE_H
#define KFI_STYLE_H

#include "util/util.h"

void put_text(const char *text);

enum style {
	STYLE_PLAIN,
	STYLE_BOLD,
	STYLE_FAINT,
	STYLE_BAD,
	STYLE_GOOD,
};

const char *style(enum style which);
void redirect_output(const char *path);

#endif
