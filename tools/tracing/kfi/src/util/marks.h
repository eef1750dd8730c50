/* SPDX-License-Identifier: GPL-2.0 */
/* The strings that the recorder writes into a trace and the readers look for */
#ifndef KFI_MARKS_H
#define KFI_MARKS_H

/* The first bytes of every trace.dat */
#define DAT_MAGIC	"\x17\x08\x44tracing"

/* The name of the record in which the recorder says what a trace lacks */
#define MISSING_RECORD	"kfi_missing"

/* The text of such a record that has a number after it, which counts like the "lost" of kfi_stop */
#define MISSING_COUNT	"records that the buffer overwrote: "

/* The recorder writes this line to trace_marker, so that reports can tell which task it is. */
#define RECORDER_MARK	"kfi-recorder"

/*
 * No record of function_graph says how it was set up. So the recorder writes this word to
 * trace_marker, followed by " mintime=NS all_tasks=0|1 lacks_open_calls=0|1".
 */
#define GRAPH_MARK	"kfi-function_graph"

#endif
