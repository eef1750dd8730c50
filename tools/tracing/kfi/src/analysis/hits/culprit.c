// SPDX-License-Identifier: GPL-2.0
/* Reading a stack: which of its frames belong to an access, and which one is responsible */
#include <string.h>

#include "analysis/hits/internal.h"

/* These write where their caller tells them to. Each is matched by its plain_name(). */
static const char * const copiers[] = {
	"memcpy", "memcpy_*", "memmove", "memset", "memset16", "memset32", "memset64", "memset_io",
	"mmiocpy", "mmioset", "memzero*", "strcpy", "str[nls]cpy", "sized_strscpy*", "strscpy_pad",
	"stpcpy", "strcat", "str[nl]cat", "strncpy_from_*", "rep_movs_alternative",
	"rep_stos_alternative", "copy_from_user*", "copy_to_user*", "arch_copy_*_user",
	"arm_copy_*_user", "copy_user_*", "copy_*_kernel_nofault", "copy_from_iter*",
	"copy_to_iter", "copy_page", "copy_page_regs", "clear_page", "clear_page_rep",
	"clear_pages", "sprintf", "snprintf", "scnprintf", "vsprintf", "vsnprintf", "vscnprintf",
	"sscanf", "vsscanf", "number", "string", "string_nocheck", "widen_string", "pointer",
	"hex_string", "put_dec*",
};

/* So do these, but they cannot overrun. The last ones only read. */
static const char * const other_helpers[] = {
	"set_bit", "clear_bit*", "change_bit", "test_and_*_bit*", "bitmap_*", "atomic_*",
	"atomic64_*", "arch_atomic*", "ll_sc_*", "lse_*", "xchg*", "cmpxchg*", "refcount_*",
	"kref_get*", "kref_put*", "lockref_*", "percpu_counter_*", "list_add*", "list_del*",
	"list_move*", "list_splice*", "list_replace*", "hlist_*", "llist_*", "rb_insert_*",
	"rb_erase*", "rb_replace_node*", "raw_spin_*", "raw_read_*lock*", "raw_write_*lock*",
	"do_raw_*lock", "*queued_spin_*lock*", "kstrto*", "get_user_[1248]", "put_user_[1248]",
	"memcmp", "bcmp", "memchr*", "strcmp", "strncmp", "strlen", "strnlen", "strchr",
	"find_first_*bit", "find_next_*bit",
};

/* The frames beyond one of these are those of the code that was interrupted. */
static const char * const interrupt_entries[] = {
	"handle_softirqs", "__do_softirq", "*sysvec_*", "*common_interrupt", "*exc_nmi",
	"gic_handle_irq", "call_on_irq_stack", "do_interrupt_handler", "el[01]_interrupt",
	"el[01][ht]_64_irq*", "generic_handle_arch_irq", "__irq_svc", "__irq_usr",
};

/* Returns "memcpy" for "__pi_memcpy_generic", "__asan_memcpy" or "memcpy_orig". */
static char *plain_name(const char *frame)
{
	static const char * const prefixes[] = { "pi_", "asan_", "hwasan_", "msan_", "tsan_" };
	static const char * const suffixes[] = { "_orig", "_erms", "_generic" };
	char *name, *last;

	frame += strspn(frame, "_");
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		frame = skip_prefix(frame, prefixes[i]) ?: frame;
	name = source_name(frame + strspn(frame, "_"));
	last = strrchr(name, '_');
	for (size_t i = 0; last && i < ARRAY_SIZE(suffixes); i++) {
		if (!strcmp(last, suffixes[i]))
			*last = '\0';
	}
	return name;
}

static char *frame_at(const char *at)
{
	return must_have(strndup(at, strcspn(at, "\n")));
}

static const char *next_frame(const char *at)
{
	at = strchrnul(at, '\n');
	return at + !!*at;
}

/* Returns the frame of @func, or with @with_callee the one before it; or NULL. */
static const char *find_frame(const char *stack, const char *func, bool with_callee)
{
	for (const char *at = stack, *callee = stack; *at; callee = at, at = next_frame(at)) {
		const char *end = skip_prefix(at, func);

		if (end && (!*end || *end == '\n'))
			return with_callee ? callee : at;
	}
	return NULL;
}

static void cut_at_interrupt(char *stack)
{
	for (const char *at = stack; *at; at = next_frame(at)) {
		char *frame __free(free) = frame_at(at);

		if (source_name_matches(frame, interrupt_entries, ARRAY_SIZE(interrupt_entries))) {
			stack[at - stack + strlen(frame)] = '\0';
			return;
		}
	}
}

/*
 * Returns the frames of @stack that say something about @record, to free. Those inside the
 * tracer or the allocator do not, nor do those of an interrupted task. @stack may be NULL.
 */
char *own_stack(const struct watch_record *record, const char *stack)
{
	const bool is_hit = record->kind == WATCH_HIT;
	const char *start = stack && record->func ? find_frame(stack, record->func, !is_hit) : NULL;
	char *own;

	if (!stack)
		return format("%s", record->func ?: "");
	if (!start && is_hit && record->func)
		own = format("%s\n%s", record->func, stack);
	else
		own = format("%s", start ?: stack);
	if (record->origin.context != CONTEXT_TASK)
		cut_at_interrupt(own);
	return own;
}

/* @stack is from own_stack(). */
struct culprit culprit_of(struct names *names, const char *stack)
{
	struct culprit culprit = {};

	for (const char *at = stack; *at && !culprit.name; at = next_frame(at)) {
		char *frame __free(free) = frame_at(at);
		char *name __free(free) = plain_name(frame);
		const bool is_copy = source_name_matches(name, copiers, ARRAY_SIZE(copiers));

		culprit.is_copy |= is_copy;
		if (is_copy || source_name_matches(name, other_helpers, ARRAY_SIZE(other_helpers)))
			culprit.through = names_text(names, name);
		else
			culprit.name = names_text(names, frame);
	}
	return culprit;
}
