# SPDX-License-Identifier: GPL-2.0
# Fits the hunks of read-ports.awk to $TREE. A hunk fits where its old lines occur,
# exactly and only once; patch(1) would take the nearest of several places. If all is
# well, this prints nothing, and leaves in the directory $OUT:
#
#   order           the patches that are applied
#   left-out        a line for each that is not, with what is lost
#   adapted         exists if anything was done that patches/ does not say
#   rewrites        the "rewrite" and "remove" lines that apply, each after its place
#   messages/PATCH  the subject and text of a patch that has others here
#   steps/PATCH/    each file of Linux that the patch changes, as it is afterwards
#
# The real files in $REAL are changed in place.

END {
	if (failed)
		exit 1
	out = ENVIRON["OUT"]
	for (n = 1; n <= patches; n++)
		take(order[n])

	if (!fit_all("sources", ENVIRON["REAL"]))
		fail(misfit)
	for (path in draft)
		save(ENVIRON["REAL"] "/" path, draft[path])
	printf "%s", rewrites >(out "/rewrites")
	if (adapted || rewrites != "" || hunks["sources"] != "")
		printf "" >(out "/adapted")
}

function take(patch,    path) {
	if (patch in omitted || needed[patch] in left_out) {
		left_out[patch]
		adapted = 1
	} else if (fit_all(patch, ENVIRON["TREE"])) {
		for (path in draft) {
			text_of[path] = draft[path]
			save(out "/steps/" patch "/" path, draft[path])
		}
	} else if (patch in loss) {
		left_out[patch]
		adapted = 1
		if (!is_applied(patch))
			print "left out " patch ", so " loss[patch] " (" misfit ")" >(out "/left-out")
	} else {
		fail(misfit)
	}

	print patch >(out "/order")
	if (patch in message)
		save(out "/messages/" patch, "\n" message[patch])
	if (hunks[patch] != own_hunks[patch])
		adapted = 1
}

# Leaves the changed files in draft[], or returns 0 with the reason in misfit.
function fit_all(patch, root,    list, count, i) {
	split("", draft)
	count = split(hunks[patch], list)
	for (i = 1; i <= count; i++) {
		if (list[i] in dropped)
			adapted = 1
		else if (!fit_one_of(list[i], root))
			return 0
	}
	return 1
}

function fit_one_of(hunk, root,    list, count, i, path, text, places) {
	path = file_of[hunk]
	text = path in draft ? draft[path] : current(root, path)
	count = split(hunk others[hunk], list)
	for (i = 1; i <= count; i++) {
		if (places_of(list[i], text) != 1)
			continue
		draft[path] = substr(text, 1, found_at - 1) new_text[list[i]] \
			substr(text, found_at + length(old_text[list[i]]))
		if (i > 1)
			adapted = 1
		return 1
	}

	places = places_of(hunk, text)
	misfit = "the hunk at " origin[hunk] " does not apply to " path ", which " \
		(text == "\n" ? "does not exist" : places ? "has its lines more than once" : "lacks its lines")
	return 0
}

# Every line of the result follows a newline, as in the text of a hunk.
function current(root, path) {
	return path in text_of ? text_of[path] : "\n" contents(root "/" path)
}

# A hunk that names its function is not looked for above that function.
function places_of(hunk, text,    start, count) {
	if (heading[hunk] ~ /\(/ && occurrences(text, "\n" heading[hunk]) == 1)
		start = found_at - 1
	count = occurrences(substr(text, start + 1), old_text[hunk])
	found_at += start
	return count
}

# Returns 0, 1 or 2, and sets found_at.
function occurrences(text, part) {
	found_at = index(text, part)
	return found_at ? 1 + (index(substr(text, found_at + 1), part) > 0) : 0
}

function is_applied(patch,    list, i) {
	for (i = split(hunks[patch], list); i; i--)
		if (!(list[i] in dropped) && !index(current(ENVIRON["TREE"], file_of[list[i]]), new_text[list[i]]))
			return 0
	return 1
}

function save(path, text,    directory) {
	directory = substr(path, 1, match(path, /\/[^\/]*$/))
	gsub(/'/, "'\"'\"'", directory)
	if (system("mkdir -p '" directory "'"))
		fail("cannot write " path)
	printf "%s", substr(text, 2) >path
	close(path)
}
