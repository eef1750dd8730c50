# SPDX-License-Identifier: GPL-2.0

obj-y += text/
obj-y += types/
obj-y += core/
obj-$(CONFIG_KFI_FUNCTION) += func/
obj-$(CONFIG_KFI_KSYM) += ksym/
obj-$(CONFIG_KFI_KPTRACE) += kptrace/
obj-y += tests/
