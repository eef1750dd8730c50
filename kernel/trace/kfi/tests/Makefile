# SPDX-License-Identifier: GPL-2.0

obj-y += kunit/
obj-y += modules/
