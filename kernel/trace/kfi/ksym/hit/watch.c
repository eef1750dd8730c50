// SPDX-License-Identifier: GPL-2.0
/* Makes a watch from a request, by cutting its range into pieces and naming them */
#include <linux/hw_breakpoint.h>
#include <linux/slab.h>

#include "watch.h"

struct ksym_group ksym_watches;
LIST_HEAD(ksym_armed_watches);

/* Tools parse both columns. */
static const struct {
	const char *reason;
	const char *text;
} notes[KSYM_NR_NOTES] = {
	[KSYM_END_LIMIT]	= { "limit", "disarmed: it has reached its limit" },
	[KSYM_END_STORM]	= { "storm", "disarmed: a storm of hits, above its rate" },
	[KSYM_END_STALL]	= { "stall", "disarmed: a storm of hits that stalled a CPU" },
	[KSYM_END_EXCLUSIVE]	= { "exclusive", "disarmed: an exclusive store cannot be stepped" },
	[KSYM_END_REGISTER]	= { "register", "disarmed: it could not get a debug register" },
	[KSYM_END_MODULE]	= { "module", "removed: its module was unloaded" },
	[KSYM_NOTE_PAUSE]	= { "pause", "paused: a storm of hits" },
	[KSYM_NOTE_RESUME]	= { "resume", "resumed" },
	[KSYM_NOTE_BLIND]	= { "blind", "has been blind" },
};

const char *ksym_note_reason(enum ksym_note note)
{
	return notes[note].reason;
}

const char *ksym_note_text(enum ksym_note note)
{
	return notes[note].text;
}

/* The longest piece at @offset that is aligned to itself, as both architectures require */
static unsigned long piece_len(const struct ksym_range *range, unsigned long offset)
{
	unsigned long len = KSYM_PIECE_MAX;

	while (len > range->len - offset || !IS_ALIGNED(range->start + offset, len))
		len /= 2;
	return len;
}

/* A name that is too long loses the end of its symbol, and keeps its offset. */
static void format_name(char name[KSYM_RECORD_NAME_SIZE], const char *module, const char *symbol,
			unsigned long offset)
{
	char suffix[24] = "";
	size_t len;

	if (offset)
		snprintf(suffix, sizeof(suffix), "+%lu", offset);
	len = scnprintf(name, KSYM_RECORD_NAME_SIZE - strlen(suffix), "%s%s%s", module,
			module[0] ? ":" : "", symbol);
	strscpy(name + len, suffix, KSYM_RECORD_NAME_SIZE - len);
}

static void name_piece(struct ksym_piece *piece, const struct ksym_request *request,
		       unsigned long offset)
{
	char symbol[KSYM_NAME_LEN], *module = NULL;
	unsigned long size;

	if (request->name.kind != KFI_NAME_ADDRESS)
		format_name(piece->name, request->name.module, request->name.symbol,
			    request->offset + offset);
	else if (kallsyms_lookup(piece->range.start, &size, &offset, &module, symbol))
		format_name(piece->name, module ?: "", symbol, offset);
	else
		strscpy(piece->name, KSYM_NO_NAME);
}

static bool init_piece(struct ksym_watch *watch, struct ksym_piece *piece, unsigned long offset)
{
	unsigned int cpu;

	piece->range = watch->range;
	piece->range.start += offset;
	piece->range.len = piece_len(&watch->range, offset);
	name_piece(piece, &watch->request, offset);

	piece->slots = alloc_percpu(struct ksym_slot);
	if (!piece->slots)
		return false;

	for_each_possible_cpu(cpu) {
		struct ksym_slot *slot = per_cpu_ptr(piece->slots, cpu);

		slot->watch = watch;
		slot->piece = piece;
		slot->load = per_cpu_ptr(watch->guard.loads, cpu);
		slot->address = ksym_range_on(&piece->range, cpu);
	}
	return true;
}

static unsigned int registers_per_piece(const struct ksym_request *request)
{
	return ksym_needs_write_event(request) ? 2 : 1;
}

/* How many debug registers @watch takes on each CPU */
unsigned int ksym_watch_registers(const struct ksym_watch *watch)
{
	return watch->nr_pieces * registers_per_piece(&watch->request);
}

static enum kfi_error check_fit(const struct ksym_request *request, unsigned int nr_pieces,
				unsigned long widest)
{
	const struct ksym_options *options = &request->options;

	if (request->mode == KSYM_READ && !KSYM_TELLS_READS)
		return KFI_ERR_NO_READ_MODE;
	if (nr_pieces * registers_per_piece(request) > hw_breakpoint_slots(TYPE_DATA))
		return KFI_ERR_LONG_RANGE;
	if (widest < sizeof(u64) && options->operand >> widest * BITS_PER_BYTE)
		return KFI_ERR_WIDE_VALUE;
	return KFI_OK;
}

/**
 * ksym_watch_new - make a watch that is not armed
 * @request: what the watch is to do
 * @range: from ksym_target_find(), and accepted by ksym_target_check()
 * @result: set on success
 *
 * Return: KFI_OK, or why this CPU cannot have such a watch.
 */
enum kfi_error ksym_watch_new(const struct ksym_request *request, const struct ksym_range *range,
			      struct ksym_watch **result)
{
	unsigned long offset, widest = 0;
	unsigned int nr_pieces = 0;
	struct ksym_watch *watch;
	enum kfi_error err;
	bool ok;

	for (offset = 0; offset < range->len; offset += piece_len(range, offset)) {
		widest = max(widest, piece_len(range, offset));
		nr_pieces++;
	}
	err = check_fit(request, nr_pieces, widest);
	if (err)
		return err;

	watch = kzalloc(struct_size(watch, pieces, nr_pieces), GFP_KERNEL);
	if (!watch)
		return KFI_ERR_NO_MEMORY;

	watch->nr_pieces = nr_pieces;
	watch->request = *request;
	watch->range = *range;
	watch->counts = alloc_percpu(struct ksym_counts);
	watch->guard.loads = alloc_percpu(struct ksym_load);

	ok = watch->counts && watch->guard.loads;
	offset = 0;
	for (unsigned int i = 0; ok && i < nr_pieces; i++) {
		ok = init_piece(watch, &watch->pieces[i], offset);
		offset += watch->pieces[i].range.len;
	}
	if (!ok) {
		ksym_watch_free(watch);
		return KFI_ERR_NO_MEMORY;
	}

	ksym_watch_restart(watch);
	*result = watch;
	return KFI_OK;
}

/* Clear the counts and the end of a watch that is not armed. */
void ksym_watch_restart(struct ksym_watch *watch)
{
	atomic_set(&watch->end, KSYM_NOT_ENDED);
	atomic64_set(&watch->left, watch->request.options.limit);
	ksym_guard_reset(&watch->guard);
	ksym_counts_reset(watch->counts);
}

/* @watch may be NULL, and must not be armed. */
void ksym_watch_free(struct ksym_watch *watch)
{
	if (!watch)
		return;

	for (unsigned int i = 0; i < watch->nr_pieces; i++)
		free_percpu(watch->pieces[i].slots);
	free_percpu(watch->guard.loads);
	free_percpu(watch->counts);
	kfree(watch);
}
