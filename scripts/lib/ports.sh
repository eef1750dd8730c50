# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fitting the series to a kernel tree, with the help of ports/.

PORT=$SCRATCH/port

# A patch's name in "parts" and in ports/, for each on standard input
short_names() {
	sed 's/^[0-9]\{4\}-//; s/\.patch$//'
}

# remove_lines FILE RULE: without leaving two blank lines in a row, or one at the end
remove_lines() {
	select_lines "$1" "$2" | sed 's/$/d/' >"$SCRATCH/removal"
	sed -f "$SCRATCH/removal" "$1" | cat -s | sed '${/^$/d}' >"$SCRATCH/rest"
	cat "$SCRATCH/rest" >"$1"
}

rewrite_sources() (
	local where verb glob argument files file before

	cd "$PORT/real" || exit
	while read -r where verb glob argument; do
		mapfile -t files < <(find . -type f -path "./$glob")
		before=$(cat /dev/null "${files[@]}" | digest)
		if [ "$verb" = remove ]; then
			for file in "${files[@]}"; do
				remove_lines "$file" "$argument"
			done
		elif ((${#files[@]})); then
			sed -Ei -e "$argument" "${files[@]}"
		fi
		[ "$(cat /dev/null "${files[@]}" | digest)" != "$before" ] || die "$where: this changes nothing"
	done <"$PORT/rewrites"
)

# fit_series TREE: fill $PORT as fit.awk describes, with the real files for TREE in real/.
fit_series() {
	local tree inputs why

	tree=$(realpath "$1")
	rm -rf "$PORT"
	mkdir "$PORT"
	touch "$PORT"/{order,left-out}
	copy_real_files "$PORT/real"
	all_added_files >"$SCRATCH/added"
	mapfile -t inputs < <(
		list_patches | sed 's|^|patches/|'
		cd "$TOP" && find ports -name '*.port' | sort
	)
	why=$(cd "$TOP" && TREE=$tree REAL=$PORT/real OUT=$PORT ADDED=$SCRATCH/added \
		awk -f scripts/lib/read-ports.awk -f scripts/lib/fit.awk "${inputs[@]}") ||
		die "the series does not fit $1, Linux $(version_of "$1"): $why; nothing was changed"
	rewrite_sources
}

# What the tree of fit_series has to do without
report_losses() {
	local line

	while read -r line; do
		say "$line"
	done <"$PORT/left-out"
}

# make_overlay DIR [TREE]: each file in which a patched tree differs from TREE or $PRISTINE.
# The added ones come from the real files, so a build needs no refresh first.
make_overlay() {
	local patch steps=()

	fit_series "${2:-$PRISTINE}"
	while read -r patch; do
		[ ! -d "$PORT/steps/$patch" ] || steps+=("$PORT/steps/$patch/.")
	done <"$PORT/order"
	mkdir -p "$1"
	cp -R "${steps[@]}" "$PORT/real/." "$1"
}

# The files of Linux that the last fit_series has changed
fitted_files() {
	[ ! -d "$PORT/steps" ] || find "$PORT/steps" -type f -printf '%P\n' | cut -d / -f 2- | sort -u
}
