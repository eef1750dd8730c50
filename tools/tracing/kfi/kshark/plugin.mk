# SPDX-License-Identifier: GPL-2.0
# The KernelShark plugin: a part of ../Makefile. It is left out where it cannot be built.

ifeq ($(origin CXX),default)
CXX := $(CROSS_COMPILE)g++
endif
CXXFLAGS ?= $(CFLAGS)

# libkshark.pc does not list these two libraries. They are named with their whole
# version, because Debian 13's links without a version lead nowhere.
kshark_libdir := $(shell $(PKG_CONFIG) --silence-errors --variable=libdir libkshark)
kshark_version := $(shell $(PKG_CONFIG) --silence-errors --modversion libkshark)
kshark_gui := $(kshark_libdir)/libkshark-gui.so.$(kshark_version)
kshark_plot := $(kshark_libdir)/libkshark-plot.so.$(kshark_version)
kshark_missing := $(filter-out $(wildcard $(kshark_gui) $(kshark_plot)),$(kshark_gui) $(kshark_plot))

# The plugin runs inside KernelShark, and so must use the same Qt.
kshark_qt := $(shell readelf -d $(kshark_gui) 2>/dev/null | \
	sed -n 's/.*\[lib\(Qt[0-9]*Widgets\)\.so.*/\1/p')
PLUGIN_LIBRARIES := libkshark libtraceevent gl glu $(kshark_qt)
absent_libraries = $(strip $(foreach name,$(PLUGIN_LIBRARIES), \
	$(shell $(PKG_CONFIG) --exists $(name) || echo $(name))))

ifneq ($(CROSS_COMPILE),)
no_plugin := it is not cross-compiled
else ifeq ($(kshark_version),)
no_plugin := it needs the development files of libkshark
else ifneq ($(kshark_missing),)
no_plugin := libkshark is installed without $(kshark_missing)
else ifeq ($(kshark_qt),)
no_plugin := readelf shows no Qt that $(kshark_gui) is linked with
else ifneq ($(absent_libraries),)
no_plugin := it needs the development files of: $(absent_libraries)
else ifeq ($(shell command -v $(firstword $(CXX))),)
no_plugin := it needs $(CXX)
endif

.PHONY: plugin install-plugin clean-plugin plugin-cflags plugin-cxxflags
all: plugin
install: install-plugin
clean: clean-plugin

clean-plugin:
	rm -rf $(out)/lib/kfi

ifdef no_plugin

plugin:
	@echo '  The KernelShark plugin is skipped: $(no_plugin)'

else

plugin_flags := -Wall -Wextra -Wshadow -Wformat=2 -fPIC -fvisibility=hidden -D_GNU_SOURCE \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PLUGIN_LIBRARIES)))
PLUGIN_CFLAGS := -std=gnu11 -Wmissing-prototypes $(plugin_flags)
PLUGIN_CXXFLAGS := -std=gnu++17 $(plugin_flags)
plugin_libs := $(kshark_gui) $(kshark_plot) $(shell $(PKG_CONFIG) --libs $(PLUGIN_LIBRARIES))
shared_objects := $(out)/obj/kshark/labels.c.o $(out)/obj/kshark/words.c.o
plugin_objects := $(patsubst $(here)/%,$(out)/obj/%.o, \
	$(sort $(wildcard $(here)/kshark/*.c $(here)/kshark/model/*.c $(here)/kshark/*.cpp))) \
	$(shared_objects)

plugin: $(out)/lib/kfi/plugin-kfi.so

$(out)/obj/kshark/%.c.o: $(here)/kshark/%.c $(out)/obj/settings
	$(call show,CC)
	$(Q)$(CC) $(PLUGIN_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c -o $@ $<

# The files that it shares with the program
$(shared_objects): $(out)/obj/kshark/%.c.o: $(here)/src/types/%.c $(out)/obj/settings
	$(call show,CC)
	$(Q)$(CC) $(PLUGIN_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c -o $@ $<

$(out)/obj/kshark/%.cpp.o: $(here)/kshark/%.cpp $(out)/obj/settings
	$(call show,CXX)
	$(Q)$(CXX) $(PLUGIN_CXXFLAGS) $(CPPFLAGS) $(CXXFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c -o $@ $<

# Its shapes and its part of the window may outlive a dlclose().
$(out)/lib/kfi/plugin-kfi.so: $(plugin_objects)
	$(call show,LINK)
	$(Q)$(CXX) $(CXXFLAGS) $(EXTRA_CFLAGS) $(LDFLAGS) -shared -Wl,-z,nodelete \
		-o $@ $^ $(plugin_libs)

install-plugin: plugin
	install -D -m 644 $(out)/lib/kfi/plugin-kfi.so "$(DESTDIR)$(LIBDIR)/kfi/plugin-kfi.so"

# As "cflags"
plugin-cflags:
	@printf '%s\n' $(PLUGIN_CFLAGS)
plugin-cxxflags:
	@printf '%s\n' $(PLUGIN_CXXFLAGS)

-include $(plugin_objects:.o=.d)

endif
