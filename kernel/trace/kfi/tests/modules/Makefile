# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_KFI_TEST_MODULE) += kfi_test.o kfi_first.o kfi_second.o
kfi_test-y := calls.o module.o twin.o
kfi_test-y += exiting.o scene.o waits.o
kfi_test-$(CONFIG_X86_64) += skew.o
obj-$(subst m,y,$(CONFIG_KFI_TEST_MODULE)) += control.o

# One of the shapes is a tail call, which frame pointers would turn off.
CFLAGS_calls.o += -foptimize-sibling-calls

obj-$(CONFIG_KFI_TEST_MODULE) += kfi_fail.o
# The tests read its types from the module's file, whatever the kernel has.
CFLAGS_kfi_fail.o += -g

obj-$(CONFIG_KFI_KSYM_TEST_MODULE) += ksym_test.o
ksym_test-y := accesses.o accesses_module.o
obj-y += heap/

obj-$(CONFIG_KFI_KPTRACE_TEST_MODULE) += kptrace_test.o
kptrace_test-y := probed.o probed_module.o
