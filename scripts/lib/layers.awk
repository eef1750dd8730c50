# SPDX-License-Identifier: GPL-2.0
# Writes the versions of each real file that does not come whole with one patch:
# from $REAL/FILE to $LAYERS/PATCH/FILE, for each patch that changes it. The input is
#
#   patch PATCH                 in the order of the series
#   file FILE PATCH             the patch that adds the file
#   part FILE PATCH LINE...     lines that wait for a later patch
#
# A step is the place of a patch in the series, from 1. A line also waits for
# the real file that it names, and so does each word in a list of kbuild.

$1 == "patch" { patch[++steps] = $2; step_of[$2] = steps }
$1 == "file" { added[$2] = step_of[$3] }
$1 == "part" {
	for (n = 4; n <= NF; n++)
		part[$2, $n] = max(part[$2, $n], step_of[$3])
}

END {
	for (file in added) {
		read_file(file)
		if (file ~ /^kernel\/.*\/Makefile$/)
			wait_in_makefile()
		else
			wait_for_named_files(file)
		write_versions(file)
	}
}

function max(a, b) {
	return a + 0 > b + 0 ? a : b
}

# Sets dir, lines, text[] and due[], the step with which each line comes.
function read_file(file,    path, row) {
	dir = file
	sub(/\/[^\/]*$/, "", dir)
	split("", text)
	split("", due)
	split("", word_due)
	path = ENVIRON["REAL"] "/" file
	for (lines = 0; (getline row <path) > 0; ) {
		text[++lines] = row
		due[lines] = (file, lines) in part ? part[file, lines] : 0
	}
	close(path)
}

# The step that adds a file, or 0 if it is not one of ours
function step_of_file(path) {
	while (sub(/[^\/.]+\/\.\.\//, "", path))
		;
	return path in added ? added[path] : 0
}

# A quoted header is looked for from the file's directory upwards, and in src/ on the way.
function step_of_header(name,    base, step) {
	base = dir
	do
		step = max(step_of_file(base "/" name), step_of_file(base "/src/" name))
	while (!step && sub(/\/[^\/]*$/, "", base))
	return step
}

function wait_for_named_files(file,    i, field, step, in_toctree) {
	for (i = 1; i <= lines; i++) {
		step = 0
		if (text[i] ~ /^[^ ]/)
			in_toctree = text[i] == ".. toctree::"
		if (in_toctree && split(text[i], field) == 1)
			step = step_of_file(dir "/" field[1] ".rst")
		else if (file !~ /\.rst$/ && text[i] ~ /^(#include|source) ["<]/ && split(text[i], field, /["<>]/))
			step = text[i] ~ /^source/ ? step_of_file(field[2]) : \
			       text[i] ~ /^#include </ ? step_of_file("include/" field[2]) : step_of_header(field[2])
		due[i] = max(due[i], step)
	}
}

# The step for "x/" or "x.o". An object of several others comes with the first of them.
function step_of_word(word,    stem, step, i) {
	if (word ~ /\/$/)
		return step_of_file(dir "/" word "Makefile")
	stem = word
	if (!sub(/\.o$/, "", stem))
		return 0
	step = max(step_of_file(dir "/" stem ".c"), step_of_file(dir "/" stem ".S"))
	if (step)
		return step
	for (i = 1; i <= lines; i++)
		if (index(text[i], stem "-") == 1)
			step = step ? -max(-step, -step_of_list(i)) : step_of_list(i)
	return step
}

# Notes the step of each word that line i assigns, and returns the first of them.
function step_of_list(i,    list, words, count, n, first) {
	list = text[i]
	sub(/^[^=]*=/, "", list)
	gsub(/\\\n/, " ", list)
	count = split(list, words)
	for (n = 1; n <= count; n++) {
		word_due[words[n]] = step_of_word(words[n])
		if (n == 1 || word_due[words[n]] < first)
			first = word_due[words[n]]
	}
	return max(first, due[i])
}

function wait_in_makefile(    i, object, below) {
	# A continued line becomes part of the one before, and never comes by itself.
	for (i = lines - 1; i > 0; i--) {
		if (text[i] ~ /\\$/) {
			text[i] = text[i] "\n" text[i + 1]
			text[i + 1] = "\\"
			due[i + 1] = steps + 1
		}
	}

	# From the bottom, since a comment comes with the first line of the paragraph below it.
	below = -1
	for (i = lines; i > 0; i--) {
		object = text[i]
		if (text[i] ~ /^#/)
			due[i] = max(due[i], below)
		else if (sub(/^([A-Z_]+_|\$\(obj\)\/)/, "", object) && match(object, /^[a-z0-9_]+\.o/))
			due[i] = max(due[i], step_of_word(substr(object, 1, RLENGTH)))
		else if (text[i] ~ /^[a-z0-9_]+-[^=]*=/)
			due[i] = step_of_list(i)

		if (text[i] == "")
			below = -1
		else if (below < 0 || due[i] < below)
			below = due[i]
	}
}

function without_later_words(row, step,    word, pattern) {
	for (word in word_due) {
		if (word_due[word] <= step || row !~ /^[a-z0-9_]+-/)
			continue
		pattern = word
		gsub(/\./, "\\.", pattern)
		row = row " "
		sub("([ \t]|\\\\\n)+" pattern " ", " ", row)
		sub(/ $/, "", row)
	}
	return row
}

# The file at a step. Where lines are left out, no blank line stays that separates nothing.
function version(step,    i, kept, count, gap, out) {
	for (i = 1; i <= lines; i++) {
		if (due[i] > step) {
			gap = 1
			continue
		}
		if (gap && text[i] == "" && kept[count] ~ /^$|\{$|^#(if|else)/)
			continue
		if (gap && count && kept[count] == "" && text[i] ~ /^[ \t]*\}|^#(else|endif)$/)
			count--
		kept[++count] = without_later_words(text[i], step)
		gap = 0
	}
	if (gap && kept[count] == "")
		count--
	for (i = 1; i <= count; i++)
		out = out kept[i] "\n"
	return out
}

function write_versions(file,    changes, later, i, step, path) {
	for (i in due)
		changes[due[i]]
	for (i in word_due)
		changes[word_due[i]]
	for (step = added[file] + 1; step <= steps; step++)
		later += step in changes
	if (!later)
		return

	changes[added[file]]
	for (step = added[file]; step <= steps; step++) {
		if (!(step in changes))
			continue
		path = patch[step] "/" dir
		if (!(path in made) && system("mkdir -p \"$LAYERS\"/'" path "'"))
			exit 1
		made[path]
		path = ENVIRON["LAYERS"] "/" patch[step] "/" file
		printf "%s", version(step) >path
		close(path)
	}
}
