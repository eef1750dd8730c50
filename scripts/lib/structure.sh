# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The rules for the layout of the C code. Each function prints what breaks its
# rule, and nothing if all is well.

MAX_SOURCES=22

# crowded_directories DIR...: each one below with more than MAX_SOURCES files of its own
crowded_directories() {
	find "$@" -type f '(' -name '*.[chS]' -o -name '*.cpp' ')' -printf '%h\n' | sort | uniq -c |
		awk -v max=$MAX_SOURCES '$1 > max { print $2 "/ has " $1 " source files; the limit is " max }'
}

# circles TITLE: each circle of references between directories, with its symbols. The
# paths of the objects come on standard input, relative to the directory called TITLE.
circles() {
	sort | xargs "${CROSS:-}nm" -gAP | awk -v title="$1" -f "$TOP/scripts/lib/circles.awk"
}
