# SPDX-License-Identifier: GPL-2.0

obj-$(CONFIG_KFI_KUNIT_TEST) += kfi_kunit.o

kfi_kunit-y += lexer_kunit.o
kfi_kunit-y += symbols_kunit.o
kfi_kunit-$(CONFIG_KFI_FUNCTION) += parse_kunit.o
kfi_kunit-$(CONFIG_KFI_STATS) += stats_kunit.o
kfi_kunit-$(CONFIG_KFI_KSYM) += request_kunit.o
kfi_kunit-$(CONFIG_KFI_KSYM) += load_kunit.o
kfi_kunit-$(CONFIG_KFI_KPTRACE) += sets_kunit.o
