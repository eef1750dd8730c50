# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script starts with: paths, messages, locks and long steps.
# All messages go to standard error, which leaves standard output to results.

set -euo pipefail
shopt -s inherit_errexit

# shellcheck disable=SC2034
TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/kfi
LOGS=$CACHE/logs
mkdir -p "$LOGS"

# What the user gave to our make is not meant for the kernel's.
unset MAKEFLAGS MFLAGS MAKELEVEL ARCH CROSS_COMPILE KBUILD_OUTPUT KCONFIG_CONFIG
export LC_ALL=C
PATH=$PATH:/usr/sbin:/sbin

SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/kfi.XXXXXX")

end_tree() {
	local child children

	children=$(cat /proc/"$1"/task/*/children 2>/dev/null) || true
	kill "$1" 2>/dev/null || true
	for child in $children; do
		end_tree "$child"
	done
}

clean_up() {
	local job

	for job in $(jobs -pr); do
		end_tree "$job"
	done
	wait
	rm -rf "$SCRATCH"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

say() {
	printf 'kfi: %s\n' "$*" >&2
}

die() {
	say "$@"
	exit 1
}

usage_error() {
	say "$@"
	say "see ${0##*/} --help"
	exit 2
}

# A script's help is the comment at its top, after the licence.
show_help() {
	sed -n '3,/^$/s/^# \{0,1\}//p' "$0"
}

digest() {
	sha256sum | cut -c1-16
}

# The files that differ from the last commit, or are new. It fails outside a clone.
edited_files() {
	[ -e "$TOP/.git" ] &&
		git -C "$TOP" diff --name-only --no-renames --diff-filter=d HEAD &&
		git -C "$TOP" ls-files --others --exclude-standard
}

# lock PATH: hold the lock for PATH until unlock, or the end of the (sub)shell.
lock() {
	mkdir -p "${1%/*}"
	exec {LOCK_FD}>"$1.lock"
	if ! flock -n "$LOCK_FD"; then
		say "waiting for another process that is using $1"
		flock "$LOCK_FD"
	fi
}

unlock() {
	exec {LOCK_FD}>&-
}

# step DESCRIPTION LOG COMMAND...: run a long command, with progress.
step() {
	local what=$1 log=$LOGS/$2.log start=$SECONDS shown=$SECONDS pid status=0 progress
	shift 2

	say "$what (log: $log)"
	: >"$log"
	"$@" >>"$log" 2>&1 </dev/null &
	pid=$!
	while kill -0 "$pid" 2>/dev/null; do
		sleep 0.2
		[ -t 2 ] || ((SECONDS - shown >= 30)) || continue
		shown=$SECONDS
		progress="$((SECONDS - start)) s, $(wc -l <"$log") lines: $(tail -n 1 "$log" | cut -c1-50)"
		if [ -t 2 ]; then
			printf '\r\033[K     %s' "$progress" >&2
		else
			printf '     %s\n' "$progress" >&2
		fi
	done
	[ ! -t 2 ] || printf '\r\033[K' >&2

	wait "$pid" || status=$?
	if ((status)); then
		tail -n 40 "$log" >&2
		die "failed: $what; the whole log is $log"
	fi
}

# set_arch ARCH: all that the scripts know about a guest architecture.
# shellcheck disable=SC2034
set_arch() {
	case $1 in
	x86_64 | x86-64 | x86 | amd64)
		GUEST=x86_64 MACHINE=x86_64 DEB_ARCH=amd64 IMAGE=arch/x86/boot/bzImage
		TRIPLET=x86_64-linux-gnu HAS_KSYM=1 HAS_KASLR=1
		;;
	arm64 | aarch64)
		GUEST=arm64 MACHINE=aarch64 DEB_ARCH=arm64 IMAGE=arch/arm64/boot/Image
		TRIPLET=aarch64-linux-gnu HAS_KSYM=1 HAS_KASLR=1
		;;
	arm | armhf)
		GUEST=arm MACHINE=arm DEB_ARCH=armhf IMAGE=arch/arm/boot/zImage
		TRIPLET=arm-linux-gnueabihf HAS_KSYM='' HAS_KASLR=''
		;;
	*)
		usage_error "there is no guest for '$1'; choose x86_64, arm64 or arm"
		;;
	esac
	CROSS=
	[ "$(uname -m)" = "$MACHINE" ] || CROSS=$TRIPLET-
}
