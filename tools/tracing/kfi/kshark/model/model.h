/* SPDX-License-Identifier: GPL-2.0 */
/* The part of the plugin that needs no KernelShark. The rest includes only this header. */
#ifndef KFI_KSHARK_MODEL_H
#define KFI_KSHARK_MODEL_H

#include "label.h"
#include "scene.h"

#endif
