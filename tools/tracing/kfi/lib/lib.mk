# SPDX-License-Identifier: GPL-2.0
# The rules for libkptrace. ../Makefile includes this file.

SONAME := libkptrace.so.1

.PHONY: libs install-libs
all: libs
install: install-libs

libs: $(addprefix $(out)/lib/,$(SONAME) libkptrace.so libkptrace.a)

$(out)/obj/lib/kptrace.o: $(here)/lib/kptrace.c $(here)/lib/kptrace.h $(out)/obj/settings
	$(call show,CC)
	$(Q)$(compile) -fPIC -c -o $@ $<

$(out)/lib/$(SONAME): $(out)/obj/lib/kptrace.o
	$(call show,LINK)
	$(Q)$(link) -shared -Wl,-soname,$(SONAME) -o $@ $<

$(out)/lib/libkptrace.so: | $(out)/lib/$(SONAME)
	$(Q)ln -sf $(SONAME) $@

$(out)/lib/libkptrace.a: $(out)/obj/lib/kptrace.o
	$(call show,AR)
	$(Q)$(AR) rcs $@ $<

install-libs: libs
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(out)/lib/$(SONAME) $(out)/lib/libkptrace.a "$(DESTDIR)$(LIBDIR)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libkptrace.so"
	install -m 644 $(here)/lib/kptrace.h "$(DESTDIR)$(INCLUDEDIR)"
	sed 's|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|; s|@VERSION@|$(VERSION)|' \
		$(here)/lib/kptrace.pc.in >$(out)/obj/kptrace.pc
	install -m 644 $(out)/obj/kptrace.pc "$(DESTDIR)$(LIBDIR)/pkgconfig"
	$(if $(DESTDIR)$(CROSS_COMPILE),,-ldconfig)
