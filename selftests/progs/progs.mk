# SPDX-License-Identifier: GPL-2.0
# The rules for the test programs. They need only CC and the directory PROGS_OUTPUT,
# not lib.mk. Each source with no rule of its own below is a program, linked with prog.c.

progs := $(dir $(lastword $(MAKEFILE_LIST)))
progs_sources := $(basename $(notdir $(wildcard $(progs)*.c)))
progs_simple := $(filter-out kptrace_lib kptrace_prog kptrace_user ksym_types prog,$(progs_sources))

# $(call progs_from,SOURCE,FILES): FILES, if SOURCE.c is there
progs_from = $(if $(filter $(1),$(progs_sources)),$(2))
progs_all := $(addprefix $(PROGS_OUTPUT)/,$(progs_simple) \
	$(call progs_from,kptrace_lib,kptrace_lib.so kptrace_lib_stripped.so) \
	$(call progs_from,kptrace_prog,kptrace_prog kptrace_prog_nopie) \
	$(call progs_from,kptrace_user,kptrace_user) \
	$(call progs_from,ksym_types,ksym_types.o))

# uprobes cannot step Thumb code.
progs_arch = $(if $(filter arm-% armv%,$(shell $(CC) -dumpmachine)),-marm)
progs_cc = $(CC) $(progs_arch) -O2 -Wall -Wextra -D_GNU_SOURCE= -pthread $(CFLAGS) $(LDFLAGS) -o $@
progs_shared := $(progs)prog.c $(progs)prog.h
progs_library := $(addprefix $(progs),kptrace_lib.c kptrace_lib.h kptrace_lib.map prog.h)

# How kptrace_user gets libkptrace; "-lkptrace" tests an installed one.
KPTRACE_SOURCE := $(progs)../../../../tracing/kfi/lib
KPTRACE_LIBS ?= -I$(KPTRACE_SOURCE) $(KPTRACE_SOURCE)/kptrace.c

.PHONY: test_programs progs_directory
test_programs: $(progs_all)

$(progs_all): | progs_directory
progs_directory:
	@mkdir -p $(PROGS_OUTPUT)

$(addprefix $(PROGS_OUTPUT)/,$(progs_simple)): $(PROGS_OUTPUT)/%: $(progs)%.c $(progs_shared)
	$(progs_cc) $(filter %.c,$^)

$(PROGS_OUTPUT)/kptrace_prog: $(progs)kptrace_prog.c $(progs_shared)
	$(progs_cc) -fPIE -pie $(filter %.c,$^)

$(PROGS_OUTPUT)/kptrace_prog_nopie: $(progs)kptrace_prog.c $(progs_shared)
	$(progs_cc) -fno-PIE -no-pie $(filter %.c,$^)

$(PROGS_OUTPUT)/kptrace_lib.so $(PROGS_OUTPUT)/kptrace_lib_stripped.so: $(progs_library)
	$(progs_cc) $(if $(findstring stripped,$(@F)),-s) -fPIC -shared \
		-Wl,-soname,kptrace_lib.so,--version-script=$(filter %.map,$^) $<

$(PROGS_OUTPUT)/kptrace_user: $(progs)kptrace_user.c $(progs_shared) $(PROGS_OUTPUT)/kptrace_lib.so
	$(progs_cc) $(filter %.c %.so,$^) -Wl,-rpath,'$$ORIGIN' $(KPTRACE_LIBS) -lutil

# Relocatable, as a module is. The mode lets the tests find it in PATH, like the programs.
$(PROGS_OUTPUT)/ksym_types.o: $(progs)ksym_types.c
	$(CC) -Wall -Wextra $(CFLAGS) -g -c -o $@ $<
	chmod +x $@
