# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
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

# Where a kernel path is in this repository, and back
repo_path() {
	echo "$TOP/${1/#$SELFTESTS/selftests}"
}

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

# added_files PATCH...
added_files() {
	(cd "$TOP/patches" && cat "$@") |
		awk '/^diff --git / { file = substr($4, 3) } /^new file mode / { print file }'
}

all_added_files() {
	local patches

	mapfile -t patches < <(list_patches)
	added_files "${patches[@]}" | sort
}

# The files of Linux that the series changes
changed_files() {
	local patch

	for patch in $(list_patches); do
		awk '/^diff --git / { print substr($4, 3) }' "$TOP/patches/$patch"
	done | sort -u | comm -23 - <(all_added_files)
}

# copy_files FROM TO: the names come on standard input
copy_files() {
	mkdir -p "$2"
	tar -C "$1" -T - -cf - | tar -C "$2" --no-same-owner -xf -
}

# apply_hunks PATCH DIR: only the part of PATCH that changes files of Linux
apply_hunks() {
	awk 'NR == FNR { added[$0]; next }
	     /^diff --git / { wanted = !(substr($4, 3) in added) }
	     wanted' <(all_added_files) "$TOP/patches/$1" >"$SCRATCH/hunks"
	[ -s "$SCRATCH/hunks" ] || return 0
	patch -d "$2" -p1 -s -f --no-backup-if-mismatch -r - <"$SCRATCH/hunks" >&2 ||
		die "patches/$1 does not fit this kernel source"
}

# make_overlay DIR: each file in which a patched tree differs from $PRISTINE.
# The added ones are the real files, so a build needs no refresh first.
make_overlay() {
	local patch

	changed_files | copy_files "$PRISTINE" "$1"
	for patch in $(list_patches); do
		apply_hunks "$patch" "$1"
	done
	real_files | sed "s|^$SELFTESTS|selftests|" | copy_files "$TOP" "$1"
	if [ -d "$1/selftests" ]; then
		mkdir -p "$1/${SELFTESTS%/*}"
		mv "$1/selftests" "$1/$SELFTESTS"
	fi
}
