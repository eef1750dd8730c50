# SPDX-License-Identifier: GPL-2.0

# Here and below, the callbacks must not be traced, and nobody wants to see the rest.
ccflags-remove-y += $(CC_FLAGS_FTRACE)

obj-y += config/
obj-y += hooks/
obj-$(CONFIG_KFI_STATS) += stats/
obj-y += run/
obj-$(CONFIG_KFI_PRUNE) += prune/
obj-y += call/
obj-y += waits/
obj-$(CONFIG_KFI_CALIBRATE) += calibrate/
obj-y += instance/
obj-y += files/
obj-y += tracer.o
obj-$(CONFIG_KFI_BOOT) += boot/
