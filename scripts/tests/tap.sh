# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash source-path=SCRIPTDIR
# The tests that run on the host. Each function called test_* is one, and
# runs under "set -e" in a directory of its own.

. "${BASH_SOURCE[0]%/*}/../lib/all.sh"

# expect WHAT ACTUAL EXPECTED
expect() {
	[ "$2" = "$3" ] || die "$1: got '$2', expected '$3'"
}

# expect_failure STATUS MESSAGE COMMAND...: its standard output is left in ./out
expect_failure() {
	local status=0

	"${@:3}" >out 2>err || status=$?
	cat err
	expect "the exit status" "$status" "$1"
	grep -qF -e "$2" err || die "the message does not say '$2'"
}

vm() {
	"$TOP/scripts/vm" --arch "$GUEST" --timeout 300 "$@"
}

# in_tracefs SCRIPT OPTION...: the output is left in ./out
in_tracefs() {
	vm "${@:2}" -- sh -c "cd /sys/kernel/tracing; $1" | tee out
}

expect_lines() {
	local line

	for line; do
		grep -qx -e "$line" out || die "no line '$line'"
	done
}

# run_tests [WORD]: all, or those with WORD in their name
# shellcheck disable=SC2120
run_tests() {
	local tests name title status number=0 failed=0

	mapfile -t tests < <(compgen -A function test_ | grep -F -e "${1:-}")
	echo "1..${#tests[@]}"
	for name in "${tests[@]}"; do
		number=$((number + 1))
		title=${name#test_}
		mkdir "$SCRATCH/$name"

		# Not in a condition, where bash would ignore "set -e".
		set +e
		(
			set -e
			cd "$SCRATCH/$name"
			"$name"
		) >"$SCRATCH/log" 2>&1
		status=$?
		set -e

		if ((status)); then
			tail -n 60 "$SCRATCH/log" | sed 's/^/# /'
			printf 'not '
			failed=1
		fi
		echo "ok $number ${title//_/ }"
	done
	return $failed
}

# kselftest_tree DIR: as much of a patched tree as the selftests' Makefiles read
kselftest_tree() {
	local dir=tools/testing/selftests

	printf '%s\n' scripts/subarch.include $dir/{lib.mk,kselftest,run_kselftest.sh} | copy_files "$PRISTINE" "$1"
	make_overlay "$1"
}
