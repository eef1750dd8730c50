// SPDX-License-Identifier: GPL-2.0
/* The set block_events: block I/O, from its submission to its completion */
#include "sets.h"

#ifdef CONFIG_BLOCK
#include <linux/blk-mq.h>
#include <linux/blktrace_api.h>
#include <trace/events/block.h>

/* As much as blk_fill_rwbs() can write */
#define RWBS_SIZE 16

static void log_io(struct kptrace_hit *hit, const struct gendisk *disk, blk_opf_t op, u64 sector,
		   unsigned int bytes, blk_status_t status)
{
	char rwbs[RWBS_SIZE];

	blk_fill_rwbs(rwbs, op);
	kptrace_log_block(hit, disk ? disk->disk_name : NULL, rwbs, sector, bytes,
			  blk_status_to_errno(status));
}

static void queued(void *point, struct bio *bio)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		log_io(&hit, bio->bi_bdev->bd_disk, bio->bi_opf, bio->bi_iter.bi_sector,
		       bio->bi_iter.bi_size, BLK_STS_OK);
}

static void issued(void *point, struct request *rq)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		log_io(&hit, rq->q->disk, rq->cmd_flags, blk_rq_trace_sector(rq), blk_rq_bytes(rq),
		       BLK_STS_OK);
}

static void completed(void *point, struct request *rq, blk_status_t status, unsigned int bytes)
{
	struct kptrace_hit hit = kptrace_hit(point);

	if (kptrace_enter(&hit))
		log_io(&hit, rq->q->disk, rq->cmd_flags, blk_rq_trace_sector(rq), bytes, status);
}

static const struct kptrace_def defs[] = {
	{ "block_bio_queue", KPTRACE_BLOCK, KPTRACE_HOOKS(KPTRACE_HOOK(block_bio_queue, queued)) },
	{ "block_rq_issue", KPTRACE_BLOCK, KPTRACE_HOOKS(KPTRACE_HOOK(block_rq_issue, issued)) },
	{ "block_rq_complete", KPTRACE_BLOCK,
	  KPTRACE_HOOKS(KPTRACE_HOOK(block_rq_complete, completed)) },
};
#else
static const struct kptrace_def defs[] = {
	{ "block_bio_queue", KPTRACE_BLOCK },
	{ "block_rq_issue", KPTRACE_BLOCK },
	{ "block_rq_complete", KPTRACE_BLOCK },
};
#endif

const struct kptrace_table kptrace_block_table = { defs, ARRAY_SIZE(defs) };
