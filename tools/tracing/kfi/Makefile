# SPDX-License-Identifier: GPL-2.0
# The kfi program, libkptrace and the KernelShark plugin
#
#   make [O=DIR] [CROSS_COMPILE=PREFIX]   bin/, lib/ and etc/ under DIR (default: build)
#   make man                              the manual pages; needs rst2man
#   make check                            the unit tests; needs cmocka
#   make install [PREFIX=] [DESTDIR=]     with the manual pages, if there is rst2man

VERSION := 0.1

here := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
docs := $(here)/../../../Documentation/tools/kfi
out := $(or $(O),build)

# The program's other names are the second column of the table of commands.
LINKS := $(shell sed -n 's/^\t{ "[a-z]*", "\([a-z]*\)", .*/\1/p' $(here)/src/main.c)
PAGES := $(patsubst kpprintf.1,kpprintf.3, \
	$(patsubst %.rst,%.1,$(filter-out index.rst,$(notdir $(wildcard $(docs)/*.rst)))))

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
COMPLETIONDIR ?= $(PREFIX)/share/bash-completion/completions
SYSCONFDIR ?= /etc

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
PKG_CONFIG ?= $(shell command -v $(CROSS_COMPILE)pkg-config || echo pkg-config)
RST2MAN ?= rst2man
CFLAGS ?= -O2 -g

LIBRARIES := libtracefs libtraceevent libtracecmd libelf libdw libbpf json-c
library_cflags := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags $(LIBRARIES)))
library_libs := $(shell $(PKG_CONFIG) --silence-errors --libs $(LIBRARIES))

KFI_CFLAGS := -std=gnu11 -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 \
	-D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DKFI_VERSION=\"$(VERSION)\" \
	-DSYSCONFDIR=\"$(SYSCONFDIR)\" -I$(here)/src -I$(here) $(library_cflags) \
	-DLIBDIR_FROM_BINDIR=\"$(shell realpath -ms --relative-to="$(BINDIR)" "$(LIBDIR)")\"
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# For x86, GCC clears and copies the structures of each call with "rep", which is slow to start.
# That would take a sixth of the time of a report.
SHORT_STRINGS := $(foreach op,memset memcpy,-m$(op)-strategy=vector_loop:512:noalign,libcall:-1:noalign)
tuning := $(shell $(CC) -Werror $(SHORT_STRINGS) -E -x c /dev/null >/dev/null 2>&1 && echo $(SHORT_STRINGS))

compile = $(CC) $(KFI_CFLAGS) $(tuning) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS)
link = $(CC) $(CFLAGS) $(EXTRA_CFLAGS) $(LDFLAGS)

find_sources = $(sort $(shell cd $(here) && find $(1) -name '*.c' 2>/dev/null))
sources := $(call find_sources,src)
# The tests cover the part of the plugin that needs no KernelShark too.
tests := $(call find_sources,tests kshark/model)
objects := $(sources:%.c=$(out)/obj/%.o)
test_objects := $(patsubst %.c,$(out)/sanitized/%.o,$(tests) $(filter-out src/main.c,$(sources)))

ifeq ($(V),1)
show = @mkdir -p $(@D)
else
show = @mkdir -p $(@D); printf '  %-7s %s\n' $(1) $(@:$(out)/%=%)
Q := @
endif

.PHONY: all man check install clean cflags FORCE
.DELETE_ON_ERROR:

all: $(addprefix $(out)/bin/,kfi $(LINKS))
man: $(PAGES:%=$(out)/man/%)

# Recompile when the compiler or its flags change, and link again when the list of files does.
$(out)/obj/settings: text = $(subst ','\'',$(compile) $(LDFLAGS) $(library_libs))
$(out)/obj/files: text = $(sources) $(tests)
$(out)/obj/settings $(out)/obj/files: FORCE
	@mkdir -p $(@D)
	@echo '$(text)' | cmp -s - $@ || echo '$(text)' >$@

# Check for the libraries. libkptrace needs none of them, so "make libs" skips this.
$(out)/obj/libraries: $(out)/obj/settings
	@$(PKG_CONFIG) --print-errors --exists $(LIBRARIES) || \
		{ echo 'kfi needs pkg-config and the development files of: $(LIBRARIES)' >&2; exit 1; }
	@touch $@

$(out)/obj/src/%.o: $(here)/src/%.c $(out)/obj/libraries
	$(call show,CC)
	$(Q)$(compile) -MMD -MP -c -o $@ $<

# picture.c embeds these with .incbin, which the compiler's list of dependencies misses.
$(patsubst %,$(out)/%/src/write/picture/picture.o,obj sanitized): \
	$(wildcard $(here)/src/write/picture/viewer.*)
# With link-time optimisation, the assembler would run without the path to those files.
$(out)/obj/src/write/picture/picture.o: private compile += -fno-lto

$(out)/bin/kfi: $(objects) $(out)/obj/files
	$(call show,LINK)
	$(Q)$(link) -o $@ $(objects) $(library_libs) $(LDLIBS)

$(LINKS:%=$(out)/bin/%): | $(out)/bin/kfi
	$(Q)ln -sf kfi $@

$(out)/man/%.1: $(docs)/%.rst
	$(call show,MAN)
	$(Q)$(RST2MAN) --strict --strip-comments $< $@

$(out)/man/%.3: $(docs)/%.rst
	$(call show,MAN)
	$(Q)$(RST2MAN) --strict --strip-comments $< $@

$(out)/sanitized/%.o: $(here)/%.c $(out)/obj/libraries
	$(call show,CC)
	$(Q)$(compile) $(SANITIZE) -MMD -MP -c -o $@ $<

$(out)/sanitized/unit-tests: $(test_objects) $(out)/obj/files
	$(call show,LINK)
	$(Q)$(link) $(SANITIZE) -o $@ $(test_objects) $(library_libs) -lcmocka $(LDLIBS)

check: $(out)/sanitized/unit-tests
	@$<

has_rst2man = $(shell command -v $(RST2MAN))

install: all $(if $(has_rst2man),man)
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(COMPLETIONDIR)"
	install $(out)/bin/kfi "$(DESTDIR)$(BINDIR)"
	install -m 644 $(here)/kfi.bash "$(DESTDIR)$(COMPLETIONDIR)/kfi"
	for link in $(LINKS); do \
		ln -sf kfi "$(DESTDIR)$(BINDIR)/$$link" && \
		ln -sf kfi "$(DESTDIR)$(COMPLETIONDIR)/$$link" || exit; \
	done
	for page in $(if $(has_rst2man),$(PAGES)); do \
		install -D -m 644 $(out)/man/$$page "$(DESTDIR)$(MANDIR)/man$${page##*.}/$$page" || exit; \
	done

clean:
	rm -rf $(addprefix $(out)/,bin/kfi $(LINKS:%=bin/%) lib/libkptrace.* $(PAGES:%=man/%) etc obj sanitized)

# For tools that read the sources, such as clang-tidy
cflags:
	@printf '%s\n' $(KFI_CFLAGS)

# libkptrace, kptrace.conf and the plugin have their own rules, and each may be absent.
-include $(here)/lib/lib.mk $(here)/kptrace.mk $(here)/kshark/plugin.mk

-include $(objects:.o=.d) $(test_objects:.o=.d)
