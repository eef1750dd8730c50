// SPDX-License-Identifier: GPL-2.0
/* Making a watch out of a request */
#include <linux/hw_breakpoint.h>
#include <linux/slab.h>

#include "arch/arch.h"
#include "watch.h"

static const struct {
	const char *name;
	const char *text;
} ends[KSYM_NR_ENDS] = {
	[KSYM_END_LIMIT]	= { "limit", "disarmed: it has reached its limit" },
	[KSYM_END_STORM]	= { "storm", "disarmed: a storm of hits, above its rate" },
	[KSYM_END_STALL]	= { "stall", "disarmed: a storm of hits that stalled a CPU" },
	[KSYM_END_EXCLUSIVE]	= { "exclusive", "disarmed: an exclusive store cannot be stepped" },
	[KSYM_END_REGISTER]	= { "register", "disarmed: it could not get a debug register" },
	[KSYM_END_MODULE]	= { "module", "removed: its module was unloaded" },
};

const char *ksym_end_name(enum ksym_end end)
{
	return ends[end].name;
}

const char *ksym_end_text(enum ksym_end end)
{
	return ends[end].text;
}

static unsigned long piece_len(const struct ksym_range *range, unsigned long offset)
{
	unsigned long left = range->len - offset;

	if (left >= KSYM_PIECE_MAX && IS_ALIGNED(range->start + offset, KSYM_PIECE_MAX))
		return KSYM_PIECE_MAX;
	return min(left, sizeof(u32));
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

static enum kfi_error check_fit(const struct ksym_request *request, unsigned int nr_pieces)
{
	const struct ksym_options *options = &request->options;

	if (request->mode == KSYM_READ && !KSYM_TELLS_READS)
		return KFI_ERR_NO_READ_MODE;
	if (nr_pieces * registers_per_piece(request) > hw_breakpoint_slots(TYPE_DATA))
		return KFI_ERR_LONG_RANGE;
	if (request->len < sizeof(u64) && options->operand >> request->len * BITS_PER_BYTE)
		return KFI_ERR_WIDE_VALUE;
	return KFI_OK;
}

/**
 * ksym_watch_new - make a watch that is not armed
 * @request: what it is to do
 * @range: from ksym_target_find(), and checked
 * @result: set on success
 *
 * Return: KFI_OK, or why this CPU cannot do that.
 */
enum kfi_error ksym_watch_new(const struct ksym_request *request, const struct ksym_range *range,
			      struct ksym_watch **result)
{
	unsigned int nr_pieces = 0;
	struct ksym_watch *watch;
	unsigned long offset;
	enum kfi_error err;
	bool ok;

	for (offset = 0; offset < range->len; offset += piece_len(range, offset))
		nr_pieces++;
	err = check_fit(request, nr_pieces);
	if (err)
		return err;

	watch = kzalloc(struct_size(watch, pieces, nr_pieces), GFP_KERNEL);
	if (!watch)
		return KFI_ERR_NO_MEMORY;

	watch->nr_pieces = nr_pieces;
	watch->request = *request;
	watch->range = *range;
	INIT_LIST_HEAD(&watch->armed);
	watch->counts = alloc_percpu(struct ksym_counts);

	ok = watch->counts;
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

/* Make a watch that is not armed as good as new. */
void ksym_watch_restart(struct ksym_watch *watch)
{
	atomic_set(&watch->end, KSYM_NOT_ENDED);
	atomic64_set(&watch->left, watch->request.options.limit);
	atomic_set(&watch->second_hits, 0);
	ksym_counts_reset(watch->counts);
}

/* The watch must not be armed. NULL is fine. */
void ksym_watch_free(struct ksym_watch *watch)
{
	if (!watch)
		return;

	for (unsigned int i = 0; i < watch->nr_pieces; i++)
		free_percpu(watch->pieces[i].slots);
	free_percpu(watch->counts);
	kfree(watch);
}
