/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reading a trace of any format. The analyses and the commands include this header.
 *
 *   file --+--> dat/ ---+--> [graph/] --> emit/ --> struct sink
 *          +--> text/ --+
 *
 * trace.c picks a reader by the content of the file. Each reader turns its records
 * into the calls, events and gaps of stream/, and passes them to emit/, which keeps
 * the totals and calls the sink. Only function_graph's records go through graph/,
 * which pairs entries with exits. lines/ splits a log into lines and words.
 */
#ifndef KFI_READ_H
#define KFI_READ_H

#include "read/stream/stream.h"

/**
 * struct io_options - the options of every command that reads a trace
 * @input: the file; NULL is trace.dat, and "-" is standard input
 * @output: the file for the result; NULL is standard output
 * @instance: the only instance to read, or NULL for all; "" is the top level
 * @json: print JSON instead of text
 * @debug_files: the files that have the types of the traced kernel and its modules
 */
struct io_options {
	const char	*input;
	const char	*output;
	const char	*instance;
	bool		json;
	struct words	debug_files;
};

const char *take_instance(void *target, const char *value);

/* Rows for a table of options */
#define INPUT_OPTION(io)							\
	{ 'i', "input", "FILE", take_text, &(io)->input,			\
	  "the trace (default trace.dat; - is standard input)" }
#define OUTPUT_OPTION(io)							\
	{ 'o', "output", "FILE", take_text, &(io)->output, "write there, not to standard output" }
#define INSTANCE_OPTION(io)							\
	{ 'B', "instance", "NAME", take_instance, &(io)->instance,		\
	  "only this instance's records; / is the top level" }
#define VMLINUX_OPTION(io)							\
	{ 'k', "vmlinux", "FILE", take_word, &(io)->debug_files,		\
	  "take types from this kernel or module" }
#define JSON_OPTION(io)								\
	{ 0, "json", NULL, take_flag, &(io)->json, "print JSON, with times in nanoseconds" }

void take_input_operand(struct io_options *io, char **operands);

struct trace;

/* These exit with a message if the file is not a trace, or if none of it can be read. */
struct trace *trace_open(const struct io_options *io);
void trace_read(struct trace *trace, const struct sink *sink);
void trace_close(struct trace *trace);

const struct trace_facts *trace_facts(const struct trace *trace);
struct names *trace_names(struct trace *trace);
bool trace_has_watches(const struct trace *trace);
const struct prototype *trace_prototype(struct trace *trace, const struct func *func);
void trace_note_incomplete(struct trace *trace, uint64_t calls);
void trace_end_at(struct trace *trace, uint64_t time);

/* warnings.c */
bool trace_is_partial(const struct trace *trace);
void trace_warn(const struct trace *trace);

#endif
