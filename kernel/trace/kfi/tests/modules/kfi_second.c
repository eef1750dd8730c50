// SPDX-License-Identifier: GPL-2.0
#define NAME(part) kfi_second_##part
#include "passing.h"
