/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the KFI tracers have in common, apart from parsing. Other directories
 * include only this header, and nothing in this directory knows any one tracer.
 *
 *	current_tracer    events/.../enable    perf_event_open()
 *	      |                   |                    |
 *	      +------------ consumers.c ---------------+   who wants the records
 *	                          | ->added(), ->removed()
 *	                      a tracer                     arms and disarms its probes
 *	                          | a hit
 *	                      writing.h                    as the event, or as the entry
 *	                          |
 *	                     ring buffer -> listing.c, unloaded.c -> "trace"
 *
 * files.c makes a tracer's own files in tracefs.
 */
#ifndef _KFI_CORE_H
#define _KFI_CORE_H

#include "consumers.h"
#include "files.h"
#include "kprobe.h"
#include "listing.h"
#include "probe.h"
#include "unloaded.h"
#include "writing.h"

#endif /* _KFI_CORE_H */
