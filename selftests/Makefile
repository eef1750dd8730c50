# SPDX-License-Identifier: GPL-2.0
all:

# kfitest erases the boot run, so it comes second.
TEST_PROGS := kfiboot kfitest
TEST_FILES := boot.d faults.d functions kptrace_functions ksym_functions settings stress.d test.d

# A target with no compiler can still run the tests that need no program.
ifneq ($(LLVM)$(shell command -v $(CROSS_COMPILE)gcc),)
TEST_GEN_FILES := fail_nth kfi_prog kfi_tasks kptrace_fragile kptrace_lib.so \
	kptrace_lib_stripped.so kptrace_prog kptrace_prog_nopie kptrace_user
endif

include ../lib.mk
include progs/progs.mk
