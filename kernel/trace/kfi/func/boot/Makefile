# SPDX-License-Identifier: GPL-2.0

ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += sources.o start.o built_in.o

ifneq ($(CONFIG_KFI_STATIC_CONF),)
static-conf := $(firstword $(wildcard $(CONFIG_KFI_STATIC_CONF) \
			   $(srctree)/$(CONFIG_KFI_STATIC_CONF)) $(CONFIG_KFI_STATIC_CONF))
$(obj)/built_in.o: $(static-conf)
AFLAGS_built_in.o += -DSTATIC_CONF='"$(static-conf)"'
endif
