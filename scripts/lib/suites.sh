# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running suites of tests side by side, and counting what they report.

PASSED=$SCRATCH/passed FAILED=$SCRATCH/failed
: >"$PASSED"
: >"$FAILED"

# check NAME COMMAND...
check() {
	if "${@:2}"; then
		echo "ok $1" | tee -a "$PASSED"
	else
		echo "not ok $1"
		echo "$1" >>"$FAILED"
	fi
}

# explain RESULT FILE: the last lines that a failed test printed, before kfitest's dump of tracefs
explain() {
	RESULT=$1 awk '
		BEGIN { n = 0 }
		$0 == ENVIRON["RESULT"] { for (i = n > 4 ? n - 4 : 0; i < n; i++) print "    " said[i]; exit }
		/^(not )?ok / { n = dump = 0 }
		/^# exit status [0-9]+$/ { dump = 1 }
		/^# / && !dump { said[n++] = substr($0, 3) }' "$2"
}

# tap NAME COMMAND...: count each result that COMMAND prints. Several plans add up.
tap() {
	local output=$SCRATCH/tap.$BASHPID start=$SECONDS status=0 planned ok bad=0 line

	echo "# $1"
	"${@:2}" | tee "$output" || status=$?
	echo "# $1: $((SECONDS - start)) s"

	planned=$(awk -F '[. ]+' '/^1\.\.[0-9]/ { sum += $2 } END { print sum }' "$output")
	ok=$(grep -a '^ok ' "$output" | grep -av '# SKIP' | tee -a "$PASSED" | wc -l) || true
	while read -r line; do
		printf '%s\n' "$1: $line" "$(explain "$line" "$output")" >>"$FAILED"
		bad=$((bad + 1))
	done < <(grep -aE '^(not ok |ok .*# SKIP)' "$output")

	if ((ok == 0 || ok + bad != ${planned:-0} || (status && !bad) || status > 1)); then
		echo "$1: exit status $status after $((ok + bad)) of ${planned:-?} tests" >>"$FAILED"
	fi
}

declare -A LANE_CPUS

busy_cpus() {
	local job sum=0

	for job in $(jobs -pr); do
		sum=$((sum + ${LANE_CPUS[$job]:-0}))
	done
	echo $sum
}

# lane NAME CPUS COMMAND...: run COMMAND in the background, with NAME in front of each
# line, as soon as so many CPUs are free or nothing else runs.
lane() {
	local busy

	while busy=$(busy_cpus) && ((busy && busy + $2 > $(nproc))); do
		sleep 1
	done
	: >"$SCRATCH/unfinished.$1"
	(
		"${@:3}" 2>&1 </dev/null | sed -u "s/^/$1| /"
		rm "$SCRATCH/unfinished.$1"
	) &
	LANE_CPUS[$!]=$2
}

# Wait for the lanes. The last line is "N passed, N failed".
give_totals() {
	wait
	find "$SCRATCH" -maxdepth 1 -name 'unfinished.*' -printf '%f\n' |
		sed 's/^unfinished\.\(.*\)/\1: ended early/' >>"$FAILED"
	sed '/^$/d; s/^[^ ]/FAILED: &/' "$FAILED"
	echo "$(wc -l <"$PASSED") passed, $(grep -ac '^[^ ]' "$FAILED") failed"
	[ ! -s "$FAILED" ]
}
