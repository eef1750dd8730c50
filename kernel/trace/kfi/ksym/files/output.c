// SPDX-License-Identifier: GPL-2.0
/* Prints the tracer's records as text. trace-cmd uses the formats in entries.h instead. */
#include "../../../trace_output.h"
#include "files.h"

/* Name memory with no symbol by its address, or by zero if @reader may not see addresses. */
void ksym_name_for_reader(char text[KSYM_RECORD_NAME_SIZE], const char *name, unsigned long address,
			  const struct cred *reader)
{
	if (strncmp(name, KSYM_NO_NAME, KSYM_RECORD_NAME_SIZE))
		strscpy(text, name, KSYM_RECORD_NAME_SIZE);
	else
		snprintf(text, KSYM_RECORD_NAME_SIZE, "0x%016lx",
			 !in_nmi() && kallsyms_show_value(reader) ? address : 0);
}

static void print_values(struct trace_seq *s, u64 old, u64 new, unsigned int bits, bool is_signed)
{
	if (is_signed)
		trace_seq_printf(s, " old=%lld new=%lld", sign_extend64(old, bits - 1),
				 sign_extend64(new, bits - 1));
	else
		trace_seq_printf(s, " old=%llu new=%llu", old, new);
	trace_seq_printf(s, " (0x%llx -> 0x%llx)", old, new);
}

static enum print_line_t print_access(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct ksym_access_entry *access = (const struct ksym_access_entry *)iter->ent;
	char name[KSYM_RECORD_NAME_SIZE];
	struct trace_seq *s = &iter->seq;

	ksym_name_for_reader(name, access->name, access->addr, current_cred());
	trace_seq_printf(s, "%-24s %-4.*s ", name, (int)sizeof(access->mode), access->mode);
	kfi_print_code(iter, access->ip, flags);
	print_values(s, access->old, access->new, access->bits, access->is_signed);
	if (access->object)
		trace_seq_printf(s, " object=%llu", access->object);
	trace_seq_puts(s, access->freed ? " (after the free)\n" : "\n");
	return trace_handle_return(s);
}

static enum print_line_t print_object(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct ksym_object_entry *entry = (const struct ksym_object_entry *)iter->ent;
	char name[KSYM_RECORD_NAME_SIZE];
	struct trace_seq *s = &iter->seq;

	ksym_name_for_reader(name, entry->name, entry->addr, current_cred());
	trace_seq_printf(s, "ksym_object: %s %.*s object=%llu", name, (int)sizeof(entry->state),
			 entry->state, entry->object);
	if (entry->ip) {
		trace_seq_puts(s, " in ");
		kfi_print_code(iter, entry->ip, flags);
	}
	trace_seq_printf(s, " busy=%llu skipped=%llu refused=%llu missed=%llu\n", entry->busy,
			 entry->skipped, entry->refused, entry->missed);
	return trace_handle_return(s);
}

static enum print_line_t print_unseen(struct trace_iterator *iter, int flags,
				      struct trace_event *event)
{
	const struct ksym_unseen_entry *entry = (const struct ksym_unseen_entry *)iter->ent;
	char name[KSYM_RECORD_NAME_SIZE];
	struct trace_seq *s = &iter->seq;

	ksym_name_for_reader(name, entry->name, entry->addr, current_cred());
	trace_seq_printf(s, "ksym_unseen: %s changed unseen", name);
	print_values(s, entry->old, entry->new, entry->bits, entry->is_signed);
	if (entry->object)
		trace_seq_printf(s, " object=%llu", entry->object);
	if (entry->copy >= 0)
		trace_seq_printf(s, " copy=%d", entry->copy);
	trace_seq_putc(s, '\n');
	return trace_handle_return(s);
}

static enum print_line_t print_note(struct trace_iterator *iter, int flags,
				    struct trace_event *event)
{
	const struct ksym_note_entry *note = (const struct ksym_note_entry *)iter->ent;
	char name[KSYM_RECORD_NAME_SIZE];
	struct trace_seq *s = &iter->seq;

	ksym_name_for_reader(name, note->name, note->addr, current_cred());
	trace_seq_printf(s, "ksym_note: %s %.*s", name, (int)sizeof(note->text), note->text);
	if (note->ip) {
		trace_seq_puts(s, ", in ");
		kfi_print_code(iter, note->ip, flags);
	} else if (note->blind_ns) {
		trace_seq_printf(s, " blind_ns=%llu", note->blind_ns);
	}
	trace_seq_putc(s, '\n');
	return trace_handle_return(s);
}

static struct trace_event_functions access_printers = {
	.trace	= print_access,
	.raw	= print_access,
};

static struct trace_event_functions note_printers = {
	.trace	= print_note,
	.raw	= print_note,
};

static struct trace_event_functions object_printers = {
	.trace	= print_object,
	.raw	= print_object,
};

static struct trace_event_functions unseen_printers = {
	.trace	= print_unseen,
	.raw	= print_unseen,
};

static struct trace_event ksym_events[] = {
	{ .type = TRACE_KSYM_ACCESS,	.funcs = &access_printers },
	{ .type = TRACE_KSYM_NOTE,	.funcs = &note_printers },
	{ .type = TRACE_KSYM_OBJECT,	.funcs = &object_printers },
	{ .type = TRACE_KSYM_UNSEEN,	.funcs = &unseen_printers },
};

/* The printers are global, since notes accompany the ksym:access event under any tracer. */
int __init ksym_register_printers(void)
{
	return kfi_register_events(ksym_events, ARRAY_SIZE(ksym_events));
}

void ksym_print_header(struct seq_file *m)
{
	if (kfi_print_common_header(m, NULL))
		seq_printf(m, "%-24s TYPE FUNCTION AND VALUE\n", "SYMBOL");
}
