# SPDX-License-Identifier: GPL-2.0
# The fuzzers. scripts/fuzz runs this at the top of the repository, with LINUX
# as a link to the kernel source and O as the place for the results.

CC := clang
KFI := kernel/trace/kfi
TOOL := tools/tracing/kfi/src
SANITIZE := -g -O1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
LIBRARIES := libtracefs libtraceevent libtracecmd libelf libdw libbpf json-c

# kernel.h stands for these.
EMPTY := $(O)/include/kunit/visibility.h $(patsubst %,$(O)/include/linux/%.h, \
	array_size cleanup errname fs glob kallsyms kmod kstrtox limits math64 minmax module overflow \
	path pid preempt seq_buf slab spinlock string_helpers threads uaccess uidgid user_namespace)

# The dialect is the kernel's, except that u64 is no "long long" here.
KERNEL_FLAGS := -std=gnu11 -funsigned-char -fshort-wchar -fno-strict-overflow -fno-strict-aliasing \
	-Wall -Werror -Wno-format -Wno-pointer-sign \
	-D_GNU_SOURCE -include fuzz/kernel.h -I$(O)/include -I$(KFI) \
	-I$(LINUX)/tools/include -I$(LINUX)/tools
TOOL_FLAGS := -std=gnu11 -D_GNU_SOURCE -I$(TOOL) -DKFI_VERSION='""' -DSYSCONFDIR='""' \
	-DLIBDIR_FROM_BINDIR='""' $(shell pkg-config --cflags $(LIBRARIES))

in_kernel = $(patsubst %,$(O)/kernel/%.o,$(1))
language = $(basename $(wildcard $(KFI)/$(1)/config/*.c))
shared := $(call in_kernel,fuzz/kernel fuzz/language $(addprefix $(KFI)/text/,lexer operands symbols) \
	$(addprefix $(LINUX)/,fs/nls/nls_base lib/glob lib/kstrtox \
		tools/lib/ctype tools/lib/string))

$(O)/run-config: $(shared) $(call in_kernel,fuzz/run-config $(call language,func))
$(O)/kptrace-config: $(shared) $(call in_kernel,fuzz/kptrace-config $(call language,kptrace))
$(O)/watch: $(shared) $(call in_kernel,fuzz/watch $(call language,ksym))
$(O)/log: $(patsubst %.c,$(O)/tool/%.o,fuzz/log.c $(shell find $(TOOL)/*/ -name "*.c"))
$(O)/log: LDLIBS := -Wl,--wrap=die,--wrap=trace_open,--wrap=trace_close \
	$(shell pkg-config --libs $(LIBRARIES))

$(addprefix $(O)/,run-config kptrace-config watch log):
	$(CC) $(SANITIZE) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)

$(O)/kernel/%.o: %.c fuzz/Makefile | $(EMPTY) $(O)/include/linux/nls.h
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(KERNEL_FLAGS) -MMD -MP -c -o $@ $<

$(O)/tool/%.o: %.c fuzz/Makefile
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(TOOL_FLAGS) -MMD -MP -c -o $@ $<

$(EMPTY):
	@mkdir -p $(@D)
	@touch $@

$(O)/include/linux/nls.h: | $(EMPTY)
	@cp $(LINUX)/include/linux/nls.h $@

-include $(shell find $(O) -name '*.d')
