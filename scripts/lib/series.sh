# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# Reading the series. All paths are the kernel's unless said otherwise.

SELFTESTS=tools/testing/selftests/kfi

# git with nothing of the user's settings, so that everybody gets the same patches
plain_git() {
	env -u GIT_DIR -u GIT_INDEX_FILE -u GIT_WORK_TREE GIT_CONFIG_GLOBAL=/dev/null \
		GIT_CONFIG_NOSYSTEM=1 git -c user.name=kfi -c user.email=kfi@localhost "$@"
}

list_patches() {
	sed 's/[[:space:]]*#.*//; /^$/d' "$TOP/series"
}

# Where a path of this repository is in the kernel
kernel_path() {
	echo "${1/#selftests/$SELFTESTS}"
}

# The files that the series adds, as they are in this repository
real_files() (
	cd "$TOP" || exit
	for dir in Documentation include kernel selftests tools; do
		[ ! -d "$dir" ] || find "$dir" -type f ! -path "$TOOLS/build/*" \
			! -name '.*.sw?' ! -name '*~' ! -name '*.orig'
	done | sed "s|^selftests|$SELFTESTS|" | sort
)

# awk_patches ARGUMENT...: run awk on the patches, in their order.
awk_patches() (
	local patches

	mapfile -t patches < <(list_patches)
	cd "$TOP/patches" && awk "$@" "${patches[@]}"
)

# Each file that the series adds, and the patch that adds it
file_owners() {
	awk_patches '/^diff --git / { file = substr($4, 3) } /^new file mode / { print file, FILENAME }'
}

all_added_files() {
	file_owners | cut -d ' ' -f 1 | sort
}

# The files of Linux that patches/ changes
changed_files() {
	awk_patches '/^diff --git / { print substr($4, 3) }' | sort -u | comm -23 - <(all_added_files)
}

# copy_files FROM TO: the names come on standard input
copy_files() {
	mkdir -p "$2"
	tar -C "$1" -T - -cf - | tar -C "$2" --no-same-owner -xf -
}

# copy_real_files DIR: each to its path in the kernel
copy_real_files() {
	real_files | sed "s|^$SELFTESTS|selftests|" | copy_files "$TOP" "$1"
	if [ -d "$1/selftests" ]; then
		mkdir -p "$1/${SELFTESTS%/*}"
		mv "$1/selftests" "$1/$SELFTESTS"
	fi
}

# Write each patch's changes to files of Linux, if it has any, to $SCRATCH/hunks/PATCH.
extract_hunks() {
	rm -rf "$SCRATCH/hunks"
	mkdir "$SCRATCH/hunks"
	all_added_files >"$SCRATCH/added"
	ADDED=$SCRATCH/added OUT=$SCRATCH/hunks awk_patches '
		BEGIN { while ((getline file <ENVIRON["ADDED"]) > 0) added[file] }
		FNR == 1 { wanted = 0; close(out); out = ENVIRON["OUT"] "/" FILENAME }
		/^diff --git / { wanted = !(substr($4, 3) in added) }
		wanted { print >out }'
}

# apply_hunks PATCH DIR, after extract_hunks
apply_hunks() {
	[ -f "$SCRATCH/hunks/$1" ] || return 0
	patch -d "$2" -p1 -s -f --no-backup-if-mismatch -r - <"$SCRATCH/hunks/$1" >&2 ||
		die "patches/$1 does not fit this kernel source"
}
