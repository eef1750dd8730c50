# SPDX-License-Identifier: GPL-2.0
# Find the circles of references between directories, in the output of "nm -gAP".
# "title" is the name that the directory above the objects has in the output.
#
# One wrong reference can close hundreds of circles. So this prints the shortest
# circle, forgets its step with the fewest references, and searches again.

BEGIN { MAX_SHOWN = 5 }

{
	object = $1
	sub(/:$/, "", object)
	dir = title "/" object
	sub(/[^\/]*$/, "", dir)
	sub(/.*\//, "", object)
	if (!(dir in number)) {
		number[dir] = ++dirs
		name[dirs] = dir
	}
}

$3 ~ /^[Uvw]$/ {
	use_dir[++uses] = number[dir]
	use_object[uses] = object
	use_symbol[uses] = $2
	next
}

# A weak definition gives way to any other.
$3 !~ /^[VW]$/ || !($2 in home) { home[$2] = number[dir] }

# Search breadth first for the shortest circle through "start". Return its length, or
# 0 if there is none, and leave in before[] the directory that leads to each.
function search(start,    queue, steps, head, tail, from, to) {
	split("", before)
	queue[tail = 1] = start
	for (head = 1; head <= tail; head++) {
		from = queue[head]
		for (to = 1; to <= dirs; to++) {
			if (!((from, to) in count) || to in before)
				continue
			before[to] = from
			steps[to] = steps[from] + 1
			if (to == start)
				return steps[to]
			queue[++tail] = to
		}
	}
	return 0
}

# A directory of the shortest circle, or 0
function shortest_circle(    dir, steps, least, best) {
	for (dir = 1; dir <= dirs; dir++) {
		steps = search(dir)
		if (steps && (!best || steps < least)) {
			best = dir
			least = steps
		}
	}
	return best + 0
}

function report_and_break(start,    steps, from, to, step, text, weakest) {
	to = start
	for (steps = search(start); steps; steps--) {
		from = before[to]
		step = from SUBSEP to
		if (count[step] > MAX_SHOWN)
			text = "        and " count[step] - MAX_SHOWN " more\n" text
		text = "    " name[from] " refers to " name[to] "\n" shown[step] text
		if (!weakest || count[step] < count[weakest])
			weakest = step
		to = from
	}
	printf "a circle of references:\n%s", text
	delete count[weakest]
}

END {
	for (i = 1; i <= uses; i++) {
		if (!(use_symbol[i] in home) || home[use_symbol[i]] == use_dir[i])
			continue
		step = use_dir[i] SUBSEP home[use_symbol[i]]
		if (++count[step] <= MAX_SHOWN)
			shown[step] = shown[step] "        " use_object[i] ": " use_symbol[i] "\n"
	}
	while ((start = shortest_circle()))
		report_and_break(start)
}
