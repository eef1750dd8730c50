/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of programs and running processes. Other directories include only this header. */
#ifndef KFI_SYMBOLS_H
#define KFI_SYMBOLS_H

#include "symbols/maps.h"
#include "symbols/object.h"
#include "symbols/process.h"

#endif
