# SPDX-License-Identifier: GPL-2.0
# Compare the parts of each call in "trace-cmd report -N -t -r sched_switch" with what the
# scheduler's events show. The errors of the calls add up, and so cannot cancel out.

function field(name) {
	match($0, " " name "=[0-9]+")
	return substr($0, RSTART + length(name) + 2, RLENGTH - length(name) - 2) + 0
}

function distance(a, b) {
	return a > b ? a - b : b - a
}

# A task that is preempted, or that yields, has no state or only the bit above all states.
function switch_out(task, state) {
	left[task] = now
	is_asleep[task] = state % 256 != 0
	delete woken[task]
}

# A task that was woken before it had left its CPU has not slept.
function switch_in(task,    ready, n) {
	if (task in left) {
		ready = is_asleep[task] && (task in woken) ? woken[task] : left[task]
		n = ++absences[task]
		middle[task, n] = (left[task] + now) / 2
		slept[task, n] = ready - left[task]
		queued[task, n] = now - ready
		was_preempted[task, n] = !is_asleep[task]
		preemptions += !is_asleep[task]
		migrations += (task in last_cpu) && last_cpu[task] != cpu
		delete left[task]
	}
	last_cpu[task] = cpu
}

# Set shown[] to the parts that the events give the time from start to end.
function sum_absences(task, start, end,    n) {
	shown["sleeping"] = shown["runnable"] = shown["preempted"] = 0
	for (n = absences[task]; n && middle[task, n] >= start; n--) {
		if (middle[task, n] > end)
			continue
		shown["sleeping"] += slept[task, n]
		shown["runnable"] += queued[task, n]
		shown["preempted"] += was_preempted[task, n] * queued[task, n]
	}
}

# A call with no kfi_parts has those of its callees.
function compare_call(task, depth,    part, logged) {
	sum_absences(task, field("calltime"), field("calltime") + field("duration"))
	for (part in shown) {
		logged = (task in has_parts) ? parts[task, part] : inside[task, depth + 1, part]
		inside[task, depth + 1, part] = 0
		inside[task, depth, part] += logged
		total[part] += shown[part]
		total_logged[part] += logged
		error[part] += distance(logged, shown[part])
	}
	delete has_parts[task]
	calls++
}

function report(part,    percent) {
	percent = total[part] ? 100 * error[part] / total[part] : 100
	printf "figures: %s: %.1f ms by kfi, %.1f ms by the events; the calls are off by %.2f%%\n",
		part, total_logged[part] / 1e6, total[part] / 1e6, percent
	return percent <= 2
}

/EVENTS DROPPED/ {
	print
	dropped = 1
}

# trace-cmd 3.3 prints flags after the CPU, and 3.1 does not.
!match($0, /-[0-9]+ +\[[0-9]+\]( [^ :]+)? +[0-9.]+: [a-z_]+:/) {
	next
}

{
	words = split(substr($0, RSTART + 1, RLENGTH - 2), head, /[][ :]+/)
	pid = head[1] + 0
	cpu = head[2] + 0
	now = head[words - 1] * 1e9
	type = head[words]
}

type == "sched_switch" {
	if (field("prev_pid"))
		switch_out(field("prev_pid"), field("prev_state"))
	switch_in(field("next_pid"))
}

type == "sched_waking" {
	woken[field("pid")] = now
}

type == "kfi_parts" {
	has_parts[pid] = 1
	parts[pid, "sleeping"] = field("sleeping")
	parts[pid, "runnable"] = field("runnable")
	parts[pid, "preempted"] = field("preempted")
}

# The events do not show the end of an unfinished call's wait.
type == "kfi_call" && pid && / flags=0x[02]$/ {
	compare_call(pid, field("depth"))
}

END {
	printf "figures: seed %d: %d calls, %d preemptions, %d migrations\n", seed, calls,
		preemptions, migrations
	agreed = report("sleeping") + report("runnable") + report("preempted")
	exit dropped || !migrations || agreed != 3
}
