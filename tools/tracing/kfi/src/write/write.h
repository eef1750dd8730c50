/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Printing results. The commands include this header, and picture/picture.h for SVG.
 *
 * A command builds its result as JSON objects. It then prints either those, or
 * tables that are made from them, so the two outputs cannot disagree.
 */
#ifndef KFI_WRITE_H
#define KFI_WRITE_H

#include "analysis/analysis.h"
#include "write/style.h"
#include "write/table.h"

/* summary.c */
void trace_describe(const struct trace *trace, struct json_object *result);
char *trace_summary(const struct trace *trace);
void trace_print_summary(const struct trace *trace);

/* profile.c */
void add_func(json_object *object, const struct func *func);
json_object *profile_rows(const struct profile *profile, const struct trace_facts *facts,
			  json_object *result, const char *key);

/* overhead.c */
void overhead_describe(const struct trace_facts *facts, bool is_known, json_object *result);
void overhead_describe_calls(const struct trace_facts *facts, const json_object *calls,
			     json_object *result);
void add_overhead(json_object *call, const struct overheads *overheads, const struct task *task,
		  const struct node *node);
void overhead_print(const struct trace_facts *facts, const json_object *calls,
		    const json_object *result);

/* values.c */
char *call_args_text(struct trace *trace, const struct node *node);
char *call_result_text(const struct node *node);
char *call_values_text(struct trace *trace, const struct node *node);
void add_call_values(json_object *call, struct trace *trace, const struct node *node);

/* explanation.c and explanation_text.c */
void add_explanation(json_object *call, struct paths *paths, bool awake);
void add_samples(json_object *object, uint64_t samples);
void add_path(json_object *object, const struct explanation *found, bool awake);
const char *verb_of(const char *kind);
char *cause_in_words(const struct json_object *call);
bool is_unproven(const json_object *call);
char *samples_in_words(const json_object *finding);
void print_finding(const char *label, char *words);
void print_path_in_a_line(const json_object *path);
void print_explanation(const json_object *call, size_t rank);
bool has_sampled_steps(const json_object *call);
void print_sampled_hint(void);
void print_unproven_hint(void);

/* chain.c and chain_text.c */
void add_chain(json_object *call, struct chain *chain);
char *root_cause_in_words(const json_object *call);
bool ends_untraced(const json_object *call);
void print_chain(const json_object *call);
void print_untraced_hint(const struct trace *trace);

/* hits.c and hits_text.c */
void hits_describe_watches(const struct hits *hits, json_object *result);
void hits_describe_findings(const struct hits *hits, json_object *result);
void hits_print(const json_object *result);

#endif
