/* SPDX-License-Identifier: GPL-2.0 */
/* Small helpers that are independent of each other. Other directories include only this header. */
#ifndef KFI_UTIL_H
#define KFI_UTIL_H

#include "util/clones.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/map.h"
#include "util/marks.h"
#include "util/options.h"
#include "util/private.h"
#include "util/progress.h"
#include "util/show.h"
#include "util/text.h"

#endif
