# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Bash completion for kfi and its links. The commands and options come from --help.

# The kernel's functions, for a recording. Only root can read them.
_kfi_functions() {
	awk -v start="$1" 'index($1, start) == 1 { print $1 }' \
		/sys/kernel/tracing/available_filter_functions 2>/dev/null
}

# _kfi_choices OPTION COMMAND...: an option that takes one of some words lists them when refusing.
_kfi_choices() {
	"${@:2}" "$1" '' 2>&1 </dev/null | sed -n "s/.* takes \(.*\), not ''$/\1/p" | sed 's/,\| or / /g'
}

_kfi() {
	local word=$2 before=$3 command=("$1") next=1 help value words

	if [ "${1##*/}" = kfi ]; then
		if ((COMP_CWORD == 1)); then
			words=$("$1" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
			mapfile -t COMPREPLY < <(compgen -W "$words --help --version" -- "$word")
			return
		fi
		command+=("${COMP_WORDS[next++]}")
	fi
	if [[ ${command[-1]} == *kptrace ]]; then
		if ((COMP_CWORD == next)) && [[ $word && report == "$word"* ]]; then
			COMPREPLY=(report)
			return
		fi
		[ "${COMP_WORDS[next]}" != report ] || command+=(report)
	fi

	if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
		[ "$before" != -- ] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
		return
	fi

	# Each line is: the forms of an option, and the name of its value if it needs one
	help=$("${command[@]}" --help 2>/dev/null | sed -n 's/^ \{2,6\}\(-.*\)/\1/p' |
		sed 's/  .*//; s/\[=.*//; s/,//')
	value=$(awk -v option="$before" '($1 == option || $2 == option) && $NF !~ /^-/ { print $NF }' <<<"$help")
	case $value in
	'') [[ $word != -* ]] || words=$(tr ' ' '\n' <<<"$help" | grep '^-') ;;
	FUNC | FUNCS) words=$(_kfi_functions "$word") ;;
	COLUMN | FORMAT | MEASURE) words=$(_kfi_choices "$before" "${command[@]}") ;;
	esac
	mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$word")
}

# With no match, file names are offered.
complete -o default -F _kfi kfi kd kfiresolve kptrace kt
