# SPDX-License-Identifier: GPL-2.0
# The rules for the test programs. They need only CC and OUTPUT, not lib.mk.

progs := $(dir $(lastword $(MAKEFILE_LIST)))
# uprobes cannot step Thumb code.
progs_arch = $(if $(filter arm-% armv%,$(shell $(CC) -dumpmachine)),-marm)
progs_cc = $(CC) $(progs_arch) -O2 -Wall -Wextra -D_GNU_SOURCE= -pthread $(CFLAGS) $(LDFLAGS) -o $@
progs_shared := $(progs)prog.c $(progs)prog.h
progs_library := $(addprefix $(progs),kptrace_lib.c kptrace_lib.h kptrace_lib.map prog.h)

# How kptrace_user gets libkptrace; "-lkptrace" tests an installed one.
KPTRACE_SOURCE := $(progs)../../../../tracing/kfi/lib
KPTRACE_LIBS ?= -I$(KPTRACE_SOURCE) $(KPTRACE_SOURCE)/kptrace.c

# Each source with no rule of its own below is a program, linked with prog.c.
progs_plain := $(filter-out kptrace_lib kptrace_prog kptrace_user ksym_types prog, \
	$(basename $(notdir $(wildcard $(progs)*.c))))

.PHONY: kptrace_progs
kptrace_progs: $(addprefix $(OUTPUT)/,$(progs_plain) kptrace_lib_stripped.so kptrace_prog \
	kptrace_prog_nopie kptrace_user ksym_types.o)

$(addprefix $(OUTPUT)/,$(progs_plain)): $(OUTPUT)/%: $(progs)%.c $(progs_shared)
	$(progs_cc) $(filter %.c,$^)

$(OUTPUT)/kptrace_prog: $(progs)kptrace_prog.c $(progs_shared)
	$(progs_cc) -fPIE -pie $(filter %.c,$^)

$(OUTPUT)/kptrace_prog_nopie: $(progs)kptrace_prog.c $(progs_shared)
	$(progs_cc) -fno-PIE -no-pie $(filter %.c,$^)

$(OUTPUT)/kptrace_lib.so $(OUTPUT)/kptrace_lib_stripped.so: $(progs_library)
	$(progs_cc) $(if $(findstring stripped,$(@F)),-s) -fPIC -shared \
		-Wl,-soname,kptrace_lib.so,--version-script=$(filter %.map,$^) $<

$(OUTPUT)/kptrace_user: $(progs)kptrace_user.c $(progs_shared) $(OUTPUT)/kptrace_lib.so
	$(progs_cc) $(filter %.c %.so,$^) -Wl,-rpath,'$$ORIGIN' $(KPTRACE_LIBS) -lutil

# Relocatable, as a module is. The mode lets the tests find it in PATH, like the programs.
$(OUTPUT)/ksym_types.o: $(progs)ksym_types.c
	$(CC) -Wall -Wextra $(CFLAGS) -g -c -o $@ $<
	chmod +x $@
