# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_KFI_KSYM_TEST_MODULE) += ksym_heap.o
ksym_heap-y := heap.o heap_module.o
# The tests read its types from the module's file, and one of its bugs is a use after free.
CFLAGS_heap.o += -g
KASAN_SANITIZE_heap.o := n
