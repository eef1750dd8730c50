# SPDX-License-Identifier: GPL-2.0
# Prints the numbers of the lines of a file that a rule of "parts" chooses. The
# environment has the rule's KIND and ARGUMENT. For a paragraph, the argument is
# the numbers of the lines that matched.

{ line[NR] = $0 }

END {
	kind = ENVIRON["KIND"]
	if (kind == "section")
		exit !section(ENVIRON["ARGUMENT"])

	count = split(ENVIRON["ARGUMENT"], arguments)
	for (n = 1; n <= count; n++) {
		if (kind == "paragraph")
			paragraph(arguments[n] + 0)
		else if (!definitions(arguments[n]))
			exit 1
	}
}

function choose(first, last) {
	while (first <= last)
		print first++
}

function paragraph(first,    last) {
	for (last = first; line[last + 1] != ""; last++)
		;
	while (line[first - 1] != "")
		first--
	choose(first, last)
}

# How the rst title in line i is underlined and overlined, or "" if it is no title
function title_style(i,    under) {
	under = line[i + 1]
	if (line[i] !~ /[A-Za-z0-9]/ || under !~ /^(==+|--+|~~+|\^\^+)$/ || length(under) < length(line[i]))
		return ""
	return substr(under, 1, 1) (line[i - 1] == under ? " over" : "")
}

# The first line of the section whose title is in line i. That may be an overline or a label.
function section_start(i) {
	if (title_style(i) ~ /over/)
		i--
	return line[i - 2] ~ /^\.\. _.*:$/ ? i - 2 : i
}

# A section ends at the next title in its own style, or in a style that came before that.
function section(title,    i, style, outer, levels, level, first) {
	for (i = 1; i <= NR; i++) {
		style = title_style(i)
		if (style == "")
			continue
		if (first && style in outer)
			break
		if (first)
			continue
		if (!(style in outer))
			outer[style] = ++levels
		if (line[i] == title) {
			first = section_start(i)
			level = outer[style]
			for (style in outer)
				if (outer[style] > level)
					delete outer[style]
		}
	}
	if (first)
		choose(first, i > NR ? NR : section_start(i) - 1)
	return first
}

# Does this line begin to define or declare the name? That may be as in MACRO(name, ...).
function defines(text, name) {
	if (text ~ "^(#define|config|menuconfig)[ \t]+" name "([ \t(]|$)")
		return 1
	if (text !~ /^[A-Za-z_]/)
		return 0
	return text ~ "^([^(=]*[ *])?" name "( __[a-z_]+)* ?[(;={[]" ||
	       text ~ "^(static )?[A-Z_]+\\(" name "[,)]"
}

function definition_start(i) {
	if (line[i] !~ /^#/ && line[i - 1] ~ /^[a-z_][a-z0-9_ *]*$/)
		i--	# the return type, on a line of its own
	while (line[i - 1] ~ (FILENAME ~ /Kconfig$/ ? "^#" : "^(/\\*| \\*)"))
		i--
	return i
}

function definition_end(i,    text, depth) {
	if (FILENAME ~ /Kconfig$/) {
		while (i < NR && line[i + 1] ~ /^(\t|$)/)
			i++
		return i - (line[i] == "")
	}
	if (line[i] ~ /^#/) {
		while (line[i] ~ /\\$/)
			i++
		return i
	}
	for (; i < NR; i++) {
		text = line[i]
		gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)'|[ \t]*\/\*.*|^[ \t]+\*( .*|\/)?$/, "", text)
		depth += gsub(/[({]/, "&", text) - gsub(/[)}]/, "&", text)
		if (!depth && (text ~ /[;}]$/ || line[i + 1] == ""))
			break
	}
	return i
}

function definitions(name,    i, found) {
	for (i = 1; i <= NR; i++) {
		if (defines(line[i], name)) {
			choose(definition_start(i), definition_end(i))
			found = 1
		}
	}
	if (!found)
		print FILENAME " does not define " name >"/dev/stderr"
	return found
}
