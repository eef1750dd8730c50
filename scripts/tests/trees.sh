# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# For the tests that apply the series

# ./linux: the files of a clean tree that matter to the series
clean_tree() {
	{
		changed_files
		echo Makefile
	} | copy_files "$PRISTINE" linux
}

clean_repository() {
	clean_tree
	plain_git -C linux init -q -b main
	plain_git -C linux add -A
	plain_git -C linux commit -qm base
}

expect_patched() {
	make_overlay "$PWD/real"
	cp "$PRISTINE/Makefile" real
	diff -r -x .git -x .pc -x patches linux real
	[ -x "linux/$SELFTESTS/kfitest" ]
}
