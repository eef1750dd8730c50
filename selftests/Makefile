# SPDX-License-Identifier: GPL-2.0
all:

TEST_PROGS := kfitest
TEST_FILES := functions settings test.d

include ../lib.mk
