# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that give the output of the kfi program to other programs

use_kfi() {
	"$TOP/scripts/tools" build >&2
	PATH=$TOP/build/bin:$PATH
}

# call TASK-PID END DURATION SELF DEPTH FUNCTION CALLER: a line of tracefs, from times in us
call() {
	printf '%24s [000] ..... %d.%06d: %d.000 %d.000 %d |  %s <-%s\n' "$1" $(($2 / 1000000)) \
		$(($2 % 1000000)) "${@:3}"
}

# Recursion, a function that is both a root and a callee, and names that are hard to quote
odd_trace() {
	call 'a b-1-7' 1100 100 100 2 walk walk
	call 'a b-1-7' 1200 40 40 2 copy walk
	call 'a b-1-7' 1300 400 260 1 walk walk
	call 'a b-1-7' 1500 1000 600 0 walk open
	call '<b>&";=1-8' 2000 300 300 0 copy read
	call $'=2+3\xff\xfe-9' 3000 700 700 0 spin read
	echo "               a b-1-7 [000] ..... 0.003100: kptrace_mark: "
}

# expect_callgrind_totals TRACE: callgrind_annotate has the self and total time of each function.
expect_callgrind_totals() {
	local kind

	kfi export --format callgrind -o callgrind.out "$1"
	for kind in self:no total:yes; do
		callgrind_annotate --threshold=100 --auto=no --inclusive="${kind#*:}" callgrind.out 2>err |
			sed -En '/\(root\)/d; s/^ *([0-9,]+) .*kernel:([^<]*).*/\2 \1/p' | tr -d , | sort >theirs
		expect "the complaints of callgrind_annotate" "$(cat err)" ""
		kfi report --json "$1" | jq -r ".functions[] | select(.${kind%:*}_ns > 0) |
			\"\(.name) \(.${kind%:*}_ns)\"" | sort >ours
		[ -s ours ]
		diff ours <(grep -v ' 0$' theirs)
	done
}
