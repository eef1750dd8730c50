# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What each patch has of the real files. The file "parts" describes its own rules.

# select_lines FILE RULE: the numbers of the lines that the rule chooses
select_lines() {
	local kind=${2%% *} argument=${2#* }

	case $kind in
	section | definition) ;;
	paragraph) argument=$(sed -nE "$argument=" "$1") || return ;;
	*)
		sed -nE "$2=" "$1"
		return
		;;
	esac
	KIND=$kind ARGUMENT=$argument awk -f "$TOP/scripts/lib/select.awk" "$1"
}

# expand_files PATTERN: the files of this repository that it names, with * and {a,b}
expand_files() {
	local choice choices

	if [[ $1 =~ ^(.*)\{([^{}]*)\}(.*)$ ]]; then
		local before=${BASH_REMATCH[1]} after=${BASH_REMATCH[3]}

		IFS=, read -ra choices <<<"${BASH_REMATCH[2]}"
		for choice in "${choices[@]}"; do
			expand_files "$before$choice$after" || return
		done
	else
		compgen -G "$1"
	fi
}

# resolve_parts REAL: prints "part FILE PATCH LINE..." for each rule of "parts" and each file that it names.
resolve_parts() (
	local -A full_name=() place=() owner=()
	local patch='' number=0 pattern rule where files file path lines

	for file in $(list_patches); do
		path=${file#[0-9][0-9][0-9][0-9]-}
		full_name[${path%.patch}]=$file
		place[$file]=${#place[@]}
	done
	while read -r path file; do
		owner[$path]=$file
	done < <(file_owners)

	cd "$TOP" || exit
	while read -r pattern rule; do
		where=parts:$((++number))
		case $pattern in
		'' | '#'*) continue ;;
		'['*']')
			patch=${full_name[${pattern:1:-1}]:-}
			[ -n "$patch" ] || die "$where: series has no patch $pattern"
			continue
			;;
		esac
		[[ -n $patch && -n $rule ]] || die "$where: expected [PATCH], and then lines of FILE RULE"

		files=$(expand_files "$pattern") || die "$where: there is no file $pattern"
		for file in $files; do
			path=${file/#selftests/$SELFTESTS}
			[ -n "${owner[$path]:-}" ] || die "$where: $file is not a real file of the series"
			((${place[${owner[$path]}]} < ${place[$patch]})) ||
				die "$where: a part must come after ${owner[$path]}, which adds $file"
			if ! lines=$(select_lines "$1/$path" "$rule") || [ -z "$lines" ]; then
				# A port may have removed them.
				! cmp -s "$file" "$1/$path" && continue
				die "$where: nothing in $file matches '$rule'"
			fi
			echo "part $path $patch ${lines//$'\n'/ }"
		done
	done <parts
)

# make_layers DIR [REAL]: DIR/PATCH gets each real file that PATCH adds or extends, as it is
# after PATCH. REAL has the real files at their paths in the kernel, if they are not the project's.
make_layers() {
	local -A files=()
	local real=${2:-$SCRATCH/real-files} file patch

	[ -n "${2:-}" ] || copy_real_files "$real"
	{
		list_patches | sed 's/^/patch /'
		while read -r file patch; do
			[ -f "$real/$file" ] || continue
			files[$patch]+=" $file"
			echo "file $file $patch"
		done < <(file_owners)
		resolve_parts "$real"
	} >"$SCRATCH/plan"

	for patch in "${!files[@]}"; do
		mkdir -p "$1/$patch"
		# shellcheck disable=SC2086
		(cd "$real" && cp --parents -t "$1/$patch" ${files[$patch]})
	done
	REAL=$real LAYERS=$1 awk -f "$TOP/scripts/lib/layers.awk" "$SCRATCH/plan"
}
