// SPDX-License-Identifier: GPL-2.0
/* Makes a watch from a request, by cutting its range into pieces and naming them */
#include <linux/hw_breakpoint.h>
#include <linux/seq_buf.h>
#include <linux/slab.h>

#include "watch.h"

struct ksym_group ksym_watches;
LIST_HEAD(ksym_armed_watches);

/* The registers of a watch that has no object rest here. Nothing reads or writes it. */
static const u64 ksym_parking[KSYM_REGISTERS_MAX + 1];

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
	[KSYM_END_PROBE]	= { "probe", "disarmed: ftrace is off, and its probe with it" },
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

/* A name that is too long loses the end of its symbol, and keeps its offsets. */
static void format_name(struct ksym_piece *piece, const struct ksym_request *request,
			const char *module, const char *symbol, unsigned long offset)
{
	DECLARE_SEQ_BUF(suffix, KSYM_RECORD_NAME_SIZE - 8);
	size_t len;

	ksym_print_steps(&suffix, request, offset, piece->offset);
	if (request->path.mask)
		seq_buf_printf(&suffix, "&0x%llx", request->path.mask);

	len = scnprintf(piece->name, sizeof(piece->name) - strlen(seq_buf_str(&suffix)), "%s%s%s",
			module, module[0] ? ":" : "", symbol);
	strscpy(piece->name + len, seq_buf_str(&suffix), sizeof(piece->name) - len);
}

static void name_piece(struct ksym_piece *piece, const struct ksym_watch *watch)
{
	const struct ksym_request *request = &watch->request;
	const unsigned long within = piece->moves ? 0 : piece->offset;
	char symbol[KSYM_NAME_LEN], *module = NULL;
	unsigned long size, offset;

	if (request->name.kind != KFI_NAME_ADDRESS)
		format_name(piece, request, request->name.module, request->name.symbol,
			    request->offset);
	else if (kallsyms_lookup(watch->range.start + within, &size, &offset, &module, symbol))
		format_name(piece, request, module ?: "", symbol, offset - within);
	else
		strscpy(piece->name, KSYM_NO_NAME);
}

static bool add_slots(struct ksym_watch *watch, struct ksym_piece *piece)
{
	unsigned int cpu;

	piece->slots = alloc_percpu(struct ksym_slot);
	if (!piece->slots)
		return false;

	for_each_possible_cpu(cpu) {
		struct ksym_slot *slot = per_cpu_ptr(piece->slots, cpu);

		slot->watch = watch;
		slot->piece = piece;
		slot->cpu = cpu;
		slot->load = per_cpu_ptr(watch->guard.loads, cpu);
		slot->value = piece->range.percpu ? &slot->own_value : &piece->value;
		slot->address = ksym_range_on(&piece->range, cpu);
	}
	return true;
}

static unsigned int bits_of(const struct ksym_request *request, unsigned long len)
{
	return hweight64(request->path.mask) ?: len * BITS_PER_BYTE;
}

static bool add_pieces(struct ksym_watch *watch, const struct ksym_range *bytes)
{
	const struct ksym_request *request = &watch->request;
	struct ksym_piece *piece = watch->pieces;

	for (unsigned long offset = 0; offset < bytes->len; offset += piece++->range.len) {
		piece->range = *bytes;
		piece->range.start += offset;
		piece->range.len = piece_len(bytes, offset);
		piece->offset = offset;
		piece->mode = request->mode;
		piece->moves = ksym_request_moves(request);
		piece->has_write_event = ksym_needs_write_event(request);
		piece->bits = bits_of(request, piece->range.len);
		name_piece(piece, watch);
		if (!add_slots(watch, piece))
			return false;
	}
	if (!ksym_request_has_pointer(request))
		return true;

	piece->range = watch->range;
	piece->mode = KSYM_WRITE;
	piece->is_pointer = true;
	return add_slots(watch, piece);
}

static unsigned int registers_for(const struct ksym_request *request, unsigned int nr_pieces)
{
	if (!ksym_needs_write_event(request))
		return nr_pieces;
	return 2 * nr_pieces - ksym_request_has_pointer(request);
}

/* How many debug registers @watch takes on each CPU */
unsigned int ksym_watch_registers(const struct ksym_watch *watch)
{
	return registers_for(&watch->request, watch->nr_pieces);
}

static enum kfi_error check_fit(const struct ksym_request *request, unsigned int nr_pieces,
				unsigned long widest)
{
	if (request->mode == KSYM_READ && !KSYM_TELLS_READS)
		return KFI_ERR_NO_READ_MODE;
	if (registers_for(request, nr_pieces) > hw_breakpoint_slots(TYPE_DATA))
		return KFI_ERR_LONG_RANGE;
	if (!ksym_test_fits(&request->options.test, bits_of(request, widest)))
		return KFI_ERR_WIDE_VALUE;
	return KFI_OK;
}

/* The bytes to cut into pieces. An object is taken to be aligned to 8 bytes. */
static struct ksym_range bytes_of(const struct ksym_request *request,
				  const struct ksym_range *range)
{
	const struct ksym_path *path = &request->path;

	if (!ksym_request_moves(request))
		return *range;
	return (struct ksym_range){
		(unsigned long)ksym_parking + path->offsets[path->nr_pointers - 1] % sizeof(u64),
		request->len
	};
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
	unsigned int nr_pieces = ksym_request_has_pointer(request);
	const struct ksym_range bytes = bytes_of(request, range);
	struct ksym_watch *watch;
	unsigned long widest = 0;
	enum kfi_error err;

	for (unsigned long offset = 0; offset < bytes.len; offset += piece_len(&bytes, offset)) {
		widest = max(widest, piece_len(&bytes, offset));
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
	watch->len = bytes.len;
	watch->has_condition = request->path.mask || request->options.test.kind ||
			       request->options.changed;
	watch->counts = alloc_percpu(struct ksym_counts);
	watch->guard.loads = alloc_percpu(struct ksym_load);
	if (!watch->counts || !watch->guard.loads || !add_pieces(watch, &bytes)) {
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
	atomic64_set(&watch->unseen, 0);
	memset(&watch->object, 0, sizeof(watch->object));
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
