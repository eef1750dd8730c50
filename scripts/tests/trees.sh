# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that apply the series

copy_project() {
	mkdir project
	cp -R "$TOP"/{Documentation,configs,include,kernel,parts,patches,ports,scripts,selftests,series,tools} project
}

# Those that are only looked at: the version, and what ports/ asks about
unchanged_files() {
	find "$TOP/ports" -name '*.port' -exec awk '$1 == "if" { print $2 } END { print "Makefile" }' {} + |
		sort -u | comm -23 - <(changed_files) | while read -r file; do
		[ ! -f "$PRISTINE/$file" ] || echo "$file"
	done
}

# ./linux: the files of a clean tree that matter to the series
clean_tree() {
	{
		changed_files
		unchanged_files
	} | copy_files "$PRISTINE" linux
}

commit_tree() {
	plain_git -C linux init -q -b main
	plain_git -C linux add -A
	plain_git -C linux commit -qm base
}

expect_patched() {
	make_overlay "$PWD/real"
	unchanged_files | copy_files "$PRISTINE" real
	diff -r -x .git -x .pc -x patches linux real
	[ -x "linux/$SELFTESTS/kfitest" ]
}
