# SPDX-License-Identifier: GPL-2.0
# Reads the patches and then the ports, whose syntax is in ports/README, for fit.awk.
# The environment has TREE, a kernel tree, and ADDED, a file that lists the real files.
#
# A hunk is a number, with old_text[] and new_text[] of the file in file_of[].
# hunks[PATCH] lists those of a patch, and others[HUNK] those that may stand in for one.

BEGIN {
	while ((getline line <ENVIRON["ADDED"]) > 0)
		is_real[line]
	known["sources"]
}

FNR == 1 {
	hunk = in_condition = 0
	applies = 1
	file = patch = ""
	is_port = FILENAME ~ /\.port$/
	if (!is_port) {
		patch = FILENAME
		gsub(/^(.*\/)?([0-9][0-9][0-9][0-9]-)?|\.patch$/, "", patch)
		order[++patches] = patch
		known[patch]
	}
}

!is_port {
	if (/^diff --git /) {
		file = substr($4, 3)
		hunk = 0
	} else if (/^@@ / && file != "" && !(file in is_real)) {
		begin_hunk(file)
		heading[hunk] = substr($0, index($0, " @@") + 4)
		hunks[patch] = hunks[patch] " " hunk
		own_hunks[patch] = own_hunks[patch] " " hunk
	} else if (hunk) {
		add_line($0)
	}
	next
}

# An empty line is context only if the hunk goes on after it.
/^$/ { blanks++; next }

hunk && /^[-+ ]/ {
	for (; blanks; blanks--)
		add_line(" ")
	if ($0 == "+...")
		repeat_added_lines()
	else
		add_line($0)
	next
}

{ hunk = blanks = 0 }

/^#/ { next }

$1 == "if" && ($3 == "has" || $3 == "lacks") && NF > 3 {
	if (!in_condition)
		applies = 1
	in_condition = 1
	patch = ""
	if ((index(contents(ENVIRON["TREE"] "/" $2), after_words(3)) > 0) != ($3 == "has"))
		applies = 0
	next
}

{ in_condition = 0 }

$1 == "refuse" {
	if (applies)
		fail(after_words(1))
	next
}

($1 == "rewrite" || $1 == "remove") && NF > 2 {
	if (applies)
		rewrites = rewrites FILENAME ":" FNR " " $0 "\n"
	next
}

/^\[.*\]$/ { patch = substr($0, 2, length($0) - 2); next }

$1 == "after" && NF == 2 && patch != "" {
	if (!($2 in known))
		complain("series has no patch " $2)
	known[patch]
	if (applies)
		insert_after($2, patch)
	next
}

!(patch in known) { complain(patch == "" ? "expected [PATCH]" : "series has no patch " patch) }

$1 == "@@" && NF > 1 {
	begin_hunk($2)
	if (applies)
		hunks[patch] = hunks[patch] " " hunk
	next
}

$1 == "or" && NF > 2 {
	begin_hunk($2)
	model = find_hunk($2, after_words(2))
	heading[hunk] = heading[model]
	if (applies)
		others[model] = others[model] " " hunk
	next
}

$1 == "drop" && NF > 2 {
	found = find_hunk($2, after_words(2))
	if (applies)
		dropped[found]
	next
}

$0 == "omit" { if (applies) omitted[patch]; next }
$1 == "optional" && NF > 1 { if (applies) loss[patch] = after_words(1); next }
$1 == "needs" && NF == 2 { if (applies) needed[patch] = $2; next }
$1 == ">" { if (applies) message[patch] = message[patch] substr($0, 3) "\n"; next }

{ complain("cannot make sense of this line") }

function fail(why) {
	print why
	failed = 1
	exit 1
}

function complain(what) {
	fail(FILENAME ":" FNR ": " what)
}

function after_words(count,    rest) {
	for (rest = $0; count; count--)
		sub(/^[^ ]+ +/, "", rest)
	return rest
}

# A file that does not exist is empty.
function contents(path,    whole) {
	RS = "\001"
	getline whole <path
	close(path)
	RS = "\n"
	return whole
}

function begin_hunk(path) {
	hunk = ++hunk_count
	file_of[hunk] = path
	origin[hunk] = FILENAME ":" FNR
	old_text[hunk] = new_text[hunk] = "\n"
	last_sign = ""
	model = repeated = 0
}

# Each run of added lines is also kept by itself, for "+...".
function add_line(line,    sign) {
	sign = substr(line, 1, 1)
	line = substr(line, 2) "\n"
	if (sign != "+")
		old_text[hunk] = old_text[hunk] line
	if (sign != "-")
		new_text[hunk] = new_text[hunk] line
	if (sign != " ")
		changed[hunk] = changed[hunk] line
	if (sign == "+") {
		runs[hunk] += last_sign != "+"
		run[hunk, runs[hunk]] = run[hunk, runs[hunk]] line
	}
	last_sign = sign
}

function repeat_added_lines() {
	if (!((model, ++repeated) in run))
		complain("there are no added lines left for this to stand for")
	new_text[hunk] = new_text[hunk] run[model, repeated]
}

# The hunk of the current patch that adds or removes this text, or else that has it as context
function find_hunk(path, text,    result) {
	result = only_hunk_with(path, text, changed)
	if (!result)
		result = only_hunk_with(path, text, old_text)
	if (!result)
		complain("'" text "' does not single out a hunk of " patch " to " path)
	return result
}

function only_hunk_with(path, text, lines,    list, i, count, result) {
	for (i = split(own_hunks[patch], list); i; i--) {
		if (file_of[list[i]] == path && index(lines[list[i]], text)) {
			result = list[i]
			count++
		}
	}
	return count == 1 ? result : 0
}

function insert_after(earlier, new,    i) {
	for (i = patches++; i && order[i] != earlier; i--)
		order[i + 1] = order[i]
	order[i + 1] = new
}
