# SPDX-License-Identifier: GPL-2.0
# The rules for kptrace's default config. The Makefile includes this file.

.PHONY: install-conf
all: $(out)/etc/kptrace.conf
install: install-conf

# Drop the system calls of other architectures: on arm64, sys_open would stand for sys_openat.
machine = $(patsubst aarch64,arm64,$(patsubst armv%,arm,$(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))))
$(out)/etc/kptrace.conf: $(here)/kptrace.conf $(out)/obj/settings
	$(call show,GEN)
	$(Q)sed '/ only$$/{/ $(machine) /!d}' $< >$@

# A config that is already installed is kept.
install-conf: $(out)/etc/kptrace.conf
	install -d "$(DESTDIR)$(SYSCONFDIR)"
	test -e "$(DESTDIR)$(SYSCONFDIR)/kptrace.conf" || \
		install -m 644 $(out)/etc/kptrace.conf "$(DESTDIR)$(SYSCONFDIR)"
