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

/* values.c */
char *call_args_text(struct trace *trace, const struct node *node);
char *call_result_text(const struct node *node);
char *call_values_text(struct trace *trace, const struct node *node);
void add_call_values(json_object *call, struct trace *trace, const struct node *node);

/* explanation.c and explanation_text.c */
void add_explanation(json_object *call, struct paths *paths, bool awake);
void add_path(json_object *object, const struct explanation *found, bool awake);
const char *verb_of(const char *kind);
char *cause_in_words(const struct json_object *call);
bool is_unproven(const json_object *call);
void print_finding(const char *label, char *words);
void print_path_in_a_line(const json_object *path);
void print_explanation(const json_object *call, size_t rank);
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
