# SPDX-License-Identifier: GPL-2.0
# The tables of scripts/bench, from the lines of scripts/guest/measure.
# "unit" is instructions or time; "is_x86" asks for the full targets, and "is_newer" for those
# against the function_graph of a later kernel than 6.12. Fails if one is missed.

{ sub(/\r$/, "") }
NF < 6 || NF > 7 || $1 !~ /^(stock|patched)$/ { next }
$3 == "bytes" { bytes[$1, $2] = $5 / $4; next }
$3 == "all" { profiled += $6; next }
$3 == "spin" { spun += $5; spin_calls += $NF; next }
{
	key = $1 SUBSEP $2 SUBSEP $3
	if (!($3 in known))
		known[loads[++nr_loads] = $3]
	rounds[key] += $4
	calls[key] += $NF
	if ($1 == "patched" && $2 ~ /^kfi/ && $NF != "-")
		counted[$2]

	# The speed of a virtual machine can change by half from one minute to the next. So each
	# time is divided by that of the fixed job in the same run, and shown at the mean speed
	# of all runs.
	time = $5 / $4
	if (NF == 7) {
		time /= $6
		is_paced[key]
		paces += $6
		nr_paces++
	}

	# Keep the runs sorted, for the minimum and the median.
	for (i = ++runs[key]; i > 1 && value[key, i - 1] > time; i--)
		value[key, i] = value[key, i - 1]
	value[key, i] = time
}

function has(kernel, what) { return (kernel, what, load) in runs }

# The time of the run of this rank; between two, their mean
function ranked(key, rank) {
	return (value[key, int(rank)] + value[key, int(rank + 0.5)]) / 2 * (key in is_paced ? paces / nr_paces : 1)
}

# The minimum of instruction counts, since other work can only add to them, or the
# median of times
function typical(kernel, what,    key) {
	key = kernel SUBSEP what SUBSEP load
	return ranked(key, unit == "time" ? (runs[key] + 1) / 2 : 1)
}

# Half the range of the runs, in percent
function spread(kernel, what,    key) {
	key = kernel SUBSEP what SUBSEP load
	return 50 * (ranked(key, runs[key]) - ranked(key, 1)) / typical(kernel, what)
}

function added(kernel, what) { return (typical(kernel, what) - typical(kernel, "untraced")) / per }

function shown(kernel, what) {
	return sprintf("%9.1f +-%4.1f%%", added(kernel, what), spread(kernel, what))
}

function verdict(target, met) {
	if (!met)
		failed = 1
	return target (met ? "" : ": MISSED")
}

# A target is for x86-64 and the workloads that hardly wait. In wall time, kfi has to be ahead.
function scaled(target) {
	if (unit != "instructions" || load == "boot")
		return 1
	if (is_newer && target > 2 && target < 10)
		target = 2
	target *= (is_x86 ? 1 : 0.85) * (load == "file" || load == "fork" ? 1 : 0.85)
	return target < 1 ? 1 : sprintf("%.2f", target) + 0
}

function row(label, peer, ours, target,    ratio) {
	if (!has("stock", peer) || !has("patched", ours))
		return
	target = scaled(target)
	# The overhead that is left after pruning can be smaller than the noise.
	ratio = added("patched", ours) > 0 ? sprintf("%.2f", added("stock", peer) / added("patched", ours)) : "-"
	printf "  %-29s %s %s %7s  %s\n", label, shown("stock", peer), shown("patched", ours), ratio,
		verdict(">= " target, added("stock", peer) >= target * added("patched", ours))
}

function compare_counting(    more, most) {
	if (!has("patched", "kfi:dropped") || !has("patched", "kfi_thresh"))
		return
	more = added("patched", "kfi:dropped") - added("patched", "kfi_thresh")
	# arm64 cannot add to memory, or compare with it, in one instruction.
	most = is_x86 ? 8 : 10
	printf "  %-47s %s %+7.1f  %s\n", "With option dropped, against mintime",
		shown("patched", "kfi:dropped"), more, unit == "time" ? "" : verdict("<= " most, more <= most)
}

function check_calls(what, seen, expected,    slack) {
	slack = unit == "time" ? 1.5 : 1.1
	if (seen < expected / slack || seen > expected * slack)
		printf "  %s\n", verdict(sprintf("%s saw %.0f%% of the calls", what, 100 * seen / expected), 0)
}

# A faster round has fewer of the timer's interrupts, and so fewer calls.
function check_tracer(what,    spared) {
	if (!has("patched", what))
		return
	if (spun)
		spared = spin_calls / spun * (typical("stock", "graph") - typical("patched", what))
	check_calls(what, calls["patched", what, load], rounds["patched", what, load] * (per - spared))
}

function slower(label, what, most,    share) {
	if (!has("stock", what) || !has("patched", what))
		return
	share = 100 * (typical("patched", what) / typical("stock", what) - 1)
	printf "  %-65s %+6.2f%%  %s\n", label, share,
		unit == "instructions" && load != "boot" ? verdict("<= " most "%", share <= most) : ""
}

function table(    what) {
	if (!has("stock", "untraced") || !has("patched", "untraced") || !has("stock", "graph")) {
		printf "\n%s\n", verdict(load ": both kernels have to be measured", 0)
		return
	}

	if (load == "boot") {
		per = 1e6
		printf "\nboot: %.1f ms untraced; the figures are added ms\n", typical("stock", "untraced") / per
	} else {
		per = calls["stock", "graph", load] / rounds["stock", "graph", load]
		to_profile += rounds["stock", "profiler", load] * per
		printf "\n%s: a round is %.0f calls and, untraced, %.0f +-%.1f%%\n", load, per,
			typical("stock", "untraced"), spread("stock", "untraced")
		for (what in counted)
			check_tracer(what)
	}

	row("A recorded call", "graph", "kfi", 3.5)
	row("A call under mintime", "graph_thresh", "kfi_thresh", 3.0)
	row("  with a root that is hit", "graph:root_hit", "kfi:root_hit", 2.0)
	row("  with a root that is not", "graph:root_missed", "kfi:root_missed", 2.0)
	row("  with a depth of 4", "graph:depth", "kfi:depth", 2.0)
	row("  with noints", "graph:noints", "kfi:noints", 2.0)
	row("  of a chosen pid", "graph:pid_hit", "kfi:pid_hit", 2.0)
	row("  of another pid", "graph:pid_missed", "kfi:pid_missed", 2.0)
	row("  of a chosen uid", "graph:pid_hit", "kfi:uid_hit", 2.0)
	row("  of another uid", "graph:pid_missed", "kfi:uid_missed", 2.0)
	row("  with a stop trigger", "graph_thresh", "kfi:stop_slow", 2.0)
	row("While a trigger is awaited", "graph:waiting", "kfi:waiting", 2.0)
	row("Statistics only", "profiler", "kfi_stats", 1.8)
	row("With prune, settled", "graph_thresh", "kfi_prune", 30)
	row("With result and arguments", "graph_values", "kfi_values", 2.0)
	if (has("patched", "kfi_values") && !has("stock", "graph_values"))
		printf "  %-47s %s\n", "With result and arguments", shown("patched", "kfi_values")
	row("A success under filter failed", "graph_thresh", "kfi_failed", 2.0)
	compare_counting()
	if (has("patched", "empty"))
		printf "  %-29s %s\n", "Control: empty callbacks", shown("patched", "empty")
	slower("KFI built in but idle, against the stock kernel", "untraced", 0.5)
	slower("function_graph on the patched kernel", "graph", 2)
	slower("The same with tracing_thresh", "graph_thresh", 2)
}

END {
	if (!nr_loads) {
		print "there are no lines of \"measure\" in the input"
		exit 1
	}

	printf "%-31s %17s %17s %7s\n", "Added per call, in " (unit == "time" ? "ns" : "instructions"),
		"stock peer", "kfi", "ratio"
	for (n = 1; n <= nr_loads; n++) {
		load = loads[n]
		table()
	}
	# The profile has the calls between the runs too, so only too few are a fault.
	if (profiled < to_profile)
		check_calls("the function profiler", profiled, to_profile)
	if (bytes["stock", "graph"] && bytes["patched", "kfi"])
		printf "\nBytes of buffer for a call: %.0f against %.0f  %s\n", bytes["patched", "kfi"],
			bytes["stock", "graph"], verdict("<= 60", bytes["patched", "kfi"] <= 60)
	exit failed
}
