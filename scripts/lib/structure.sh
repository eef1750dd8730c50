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

# circles TITLE: the references between directories that are part of a circle, with
# their symbols. The paths of the objects come on standard input. TITLE is the name
# that the current directory has in the output.
circles() {
	xargs "${CROSS:-}nm" --extern-only --print-file-name --portability | awk -v title="$1" '
		{
			object = $1
			sub(/:$/, "", object)
			dir = title "/" object
			sub(/[^\/]*$/, "", dir)
			sub(/.*\//, "", object)
			dirs[dir]
		}
		$3 ~ /^[Uvw]$/ { user[++uses] = dir; used_by[uses] = object; used[uses] = $2; next }
		# A weak definition gives way to any other.
		$3 !~ /^[VW]$/ || !($2 in home) { home[$2] = dir }
		END {
			for (i = 1; i <= uses; i++)
				if ((used[i] in home) && home[used[i]] != user[i])
					reaches[user[i], home[used[i]]]
			for (via in dirs)
				for (from in dirs)
					for (to in dirs)
						if ((from, via) in reaches && (via, to) in reaches)
							reaches[from, to]
			for (i = 1; i <= uses; i++)
				if ((used[i] in home) && (home[used[i]], user[i]) in reaches &&
				    home[used[i]] != user[i])
					print user[i], home[used[i]], used_by[i], used[i]
		}' | sort | awk '
		$1 " " $2 != pair { pair = $1 " " $2; print "in a circle, " $1 " refers to " $2 }
		{ print "    " $3 ": " $4 }'
}
