/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The analyses of a trace. The writers and the commands include this header.
 *
 * walk/ turns the stream of calls into trees, and shows each selected call to a
 * visitor. It keeps the calls in nodes/, and has waits/ divide their time into
 * running and waiting. timeline/ keeps who waited for whom, and chain/ follows that from
 * a call to its root cause. overhead/ finds the tracer's own time in calls and waits. hits/
 * groups and ranks the hits of watches. The files in this directory are the visitors that
 * several commands share. They compute numbers, and print nothing.
 */
#ifndef KFI_ANALYSIS_H
#define KFI_ANALYSIS_H

#include "analysis/chain/chain.h"
#include "analysis/critical.h"
#include "analysis/explain.h"
#include "analysis/failures.h"
#include "analysis/hits/hits.h"
#include "analysis/paths.h"
#include "analysis/profile.h"
#include "analysis/stacks.h"
#include "analysis/walk/walk.h"

#endif
