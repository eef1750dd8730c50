// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the listings in a log that repeat others.
 *
 * A listing is the output of one read of the buffer, from one header to the next.
 * Reading "trace" leaves the records in the buffer, so a terminal's log may list
 * them several times: unchanged, with more at the end, with other options, or as a
 * dump. Two listings overlap if they share a record with the same timestamp. Where
 * timestamps cannot be compared, they must share most of their sequences of
 * durations. Of the listings that overlap, only the longest is read.
 */
#include <string.h>

#include "read/text/private.h"

/* The number of records in a sequence */
#define SEQUENCE	8

enum key_kind { KEY_RECORD, KEY_SEQUENCE, KEY_KINDS };

/**
 * struct listing - the lines from one header to the next
 * @lines: the range of line numbers
 * @count: the number of its records that have an identity
 * @first_time: the earliest timestamp, or 0 if its timestamps cannot be compared
 * @last_time: the latest timestamp
 * @instance: for the dump of an instance a hash of its title, else 0
 * @kept: the listing that is read in its place, or NULL
 * @shared: for each kind of key, how many it has in common with the current listing
 * @next_sharer: the next in the list of listings that share keys with the current one
 */
struct listing {
	struct repeat	lines;
	uint64_t	count;
	uint64_t	first_time;
	uint64_t	last_time;
	uint64_t	instance;
	struct listing	*kept;
	uint64_t	shared[KEY_KINDS];
	struct listing	*next_sharer;
};

/**
 * struct search - the state of the search for repeats
 * @listings: the listings so far; the last is the current one
 * @count: the number of listings
 * @owners: by key and kind, the first listing that had the key
 * @sharers: the list of listings that share keys with the current one
 * @recent: the values of the current listing's last records
 */
struct search {
	struct listing	**listings;
	size_t		count;
	struct map	owners;
	struct listing	*sharers;
	uint64_t	recent[SEQUENCE];
};

static struct listing *kept_for(struct listing *listing)
{
	while (listing->kept)
		listing = listing->kept;
	return listing;
}

static void add_key(struct search *search, struct listing *listing, enum key_kind kind,
		    uint64_t key)
{
	struct listing *owner = map_get(&search->owners, key, kind);

	if (!owner || owner == listing) {
		map_put(&search->owners, key, kind, listing);
		return;
	}
	owner = kept_for(owner);
	if (!owner->shared[KEY_RECORD] && !owner->shared[KEY_SEQUENCE]) {
		owner->next_sharer = search->sharers;
		search->sharers = owner;
	}
	owner->shared[kind]++;
}

static void add_record(struct search *search, struct listing *listing,
		       const struct identity *identity)
{
	uint64_t sequence = 1, record;

	search->recent[listing->count++ % SEQUENCE] = identity->value;
	for (uint64_t i = excess(listing->count, SEQUENCE); i < listing->count; i++)
		sequence = hash_mix(sequence, search->recent[i % SEQUENCE]);
	add_key(search, listing, KEY_SEQUENCE, sequence);

	if (!identity->time)
		return;
	record = hash_mix(hash_mix(1, identity->kind ?: identity->value), identity->time);
	add_key(search, listing, KEY_RECORD, hash_mix(record, identity->cpu));
	listing->first_time = min_u64(listing->first_time ?: UINT64_MAX, identity->time);
	listing->last_time = max_u64(listing->last_time, identity->time);
}

static bool is_same(const struct listing *earlier, const struct listing *later)
{
	bool is_apart = earlier->first_time && later->first_time &&
			(earlier->last_time < later->first_time ||
			 later->last_time < earlier->first_time);

	if (is_apart ||
	    (earlier->instance && later->instance && earlier->instance != later->instance))
		return false;
	return earlier->shared[KEY_RECORD] ||
	       earlier->shared[KEY_SEQUENCE] > min_u64(earlier->count, later->count) / 2;
}

static void end_listing(struct search *search, uint64_t last_line)
{
	struct listing *later = search->listings[search->count - 1];

	later->lines.to = last_line;
	for (; search->sharers; search->sharers = search->sharers->next_sharer) {
		struct listing *earlier = search->sharers;

		if (!later->kept && is_same(earlier, later)) {
			struct listing *shorter = earlier->count < later->count ? earlier : later;

			shorter->kept = shorter == later ? earlier : later;
			shorter->lines.has_more = shorter->count > earlier->shared[KEY_RECORD] &&
						  shorter->count > earlier->shared[KEY_SEQUENCE];
		}
		memset(earlier->shared, 0, sizeof(earlier->shared));
	}
}

static struct listing *add_listing(struct search *search, const struct lines *lines)
{
	struct listing *listing = must_have(calloc(1, sizeof(*listing)));

	if (search->count)
		end_listing(search, lines->number - 1);
	listing->lines.from = lines->number;
	if (skip_prefix(lines->text, DUMP_TITLE))
		listing->instance = hash_text(lines->text, strlen(lines->text));
	search->listings = grow_array(search->listings, search->count, sizeof(struct listing *));
	search->listings[search->count++] = listing;
	return listing;
}

/* Fill in the repeats of the trace's layout. */
void find_repeats(struct trace *trace)
{
	const struct syntax *syntax = trace->layout->syntax;
	struct text_layout *layout = trace->layout;
	struct identity identity, first = {};
	struct listing *listing = NULL;
	struct search search = {};
	struct lines lines;

	lines_open(&lines, trace->fd, syntax->begins_record);
	while (lines_next(&lines)) {
		if (!listing || begins_listing(lines.text))
			listing = add_listing(&search, &lines);
		if (!syntax->identify(lines.text, &identity))
			continue;

		/* trace_pipe has no header, but may begin with the first record again. */
		if (listing->count && first.time && identity.time == first.time &&
		    identity.value == first.value && listing->last_time > first.time)
			listing = add_listing(&search, &lines);
		if (!listing->count)
			first = identity;
		add_record(&search, listing, &identity);
	}
	lines_close(&lines);
	if (listing)
		end_listing(&search, lines.number);

	for (size_t i = 0; i < search.count; i++) {
		if (search.listings[i]->kept) {
			layout->repeats = grow_array(layout->repeats, layout->repeat_count,
						     sizeof(*layout->repeats));
			layout->repeats[layout->repeat_count++] = search.listings[i]->lines;
		}
		free(search.listings[i]);
	}
	free(search.listings);
	map_free(&search.owners, NULL);
}
