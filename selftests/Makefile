# SPDX-License-Identifier: GPL-2.0
all:

# kfitest erases the boot run, so it comes second.
TEST_PROGS := $(wildcard kfiboot) kfitest
TEST_FILES := $(wildcard *.d *functions) settings
TEST_INCLUDES := ../kselftest/ktap_helpers.sh

# bin/ has the test programs and the kfi program, and etc/ has kptrace.conf.
# A target with no compiler can still run the tests that need neither.
ifneq ($(LLVM)$(shell command -v $(CROSS_COMPILE)gcc),)
TEST_GEN_FILES := bin etc
endif
EXTRA_CLEAN = $(OUTPUT)/lib $(OUTPUT)/obj

include ../lib.mk

# With O=, kfitest may run from the source tree, and must be told where bin/ is.
export KFITEST_OUTPUT := $(OUTPUT)

PROGS_OUTPUT := $(OUTPUT)/bin
-include progs/progs.mk

tool_makefile := $(wildcard ../../../tracing/kfi/Makefile)

.PHONY: test_programs kfi_program
$(OUTPUT)/bin $(OUTPUT)/etc: test_programs kfi_program
	@mkdir -p $@

# It needs libraries that a cross toolchain may lack. The other tests can do without it.
kfi_program:
ifneq ($(tool_makefile),)
	$(Q)$(MAKE) -k -f $(tool_makefile) O=$(OUTPUT) CC='$(CC)' LDFLAGS='$(LDFLAGS)' \
		CFLAGS='-O2 $(filter-out -D_GNU_SOURCE=,$(CFLAGS))' \
		no_plugin='the selftests do not use it' all $(if $(FORCE_TARGETS),,|| \
		echo 'warning: kfi was not built; its tests will use the one in PATH, or skip' >&2)
endif
