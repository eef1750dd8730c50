# SPDX-License-Identifier: GPL-2.0
all:

# kfitest erases the boot run, so it comes second.
TEST_PROGS := kfiboot kfitest
TEST_FILES := boot.d functions ksym_functions settings test.d

include ../lib.mk
