// SPDX-License-Identifier: GPL-2.0
#include <kunit/test.h>
#include <linux/smp.h>

#include "../../../trace.h"
#include "../../func/stats/stats.h"

KUNIT_DEFINE_ACTION_WRAPPER(free_stats, kfi_stats_free, struct kfi_stats *);
KUNIT_DEFINE_ACTION_WRAPPER(free_rows, kvfree, void *);

struct calls {
	struct kfi_stats	*stats;
	unsigned long		func;
	unsigned int		count;
	u64			duration;
};

static void add_here(void *data)
{
	const struct calls *calls = data;
	const u64 self = calls->duration / 2;

	for (unsigned int i = 0; i < calls->count; i++) {
		struct kfi_table *table = kfi_stats_here(calls->stats);
		struct kfi_stats_row *row = kfi_stats_row_of(table, calls->func);

		if (row)
			kfi_stats_add_to(table, row, calls->duration, self);
		else
			kfi_stats_add(calls->stats, calls->func, calls->duration, self,
				      &(struct kfi_parts){ });
	}
}

/* On the first CPU, so that they all go to one table */
static void add(struct kfi_stats *stats, unsigned long func, unsigned int count, u64 duration)
{
	smp_call_function_single(cpumask_first(cpu_online_mask), add_here,
				 &(struct calls){ stats, func, count, duration }, true);
}

static struct kfi_stats *new_stats(struct kunit *test, unsigned int functions)
{
	struct kfi_stats *stats = kfi_stats_new(functions);

	KUNIT_ASSERT_NOT_NULL(test, stats);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_stats, stats), 0);
	return stats;
}

static struct kfi_stats_report report_of(struct kunit *test, const struct kfi_stats *stats,
					 size_t rows)
{
	struct kfi_stats_report report = { };

	KUNIT_EXPECT_EQ(test, kfi_stats_report(stats, &report), 0);
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, free_rows, report.rows), 0);
	KUNIT_ASSERT_EQ(test, report.count, rows);
	return report;
}

static void merged_and_sorted(struct kunit *test)
{
	struct kfi_stats *stats = new_stats(test, 8);
	const u64 cpus = num_online_cpus();
	struct kfi_stats_row *rows;

	report_of(test, stats, 0);
	add(stats, 0x10, 1, 2);
	add(stats, 0x20, 1, 1000000);
	on_each_cpu(add_here, &(struct calls){ stats, 0x10, 3, 10 }, true);

	rows = report_of(test, stats, 2).rows;
	KUNIT_EXPECT_EQ(test, rows[0].func, 0x20);
	KUNIT_EXPECT_EQ(test, rows[1].count, 1 + 3 * cpus);
	KUNIT_EXPECT_EQ(test, rows[1].total, 2 + 30 * cpus);
	KUNIT_EXPECT_EQ(test, rows[1].self, 1 + 15 * cpus);
	KUNIT_EXPECT_EQ(test, rows[1].min, 2);
	KUNIT_EXPECT_EQ(test, rows[1].max, 10);
}

/* Neither one call nor the square of the count fits in 32 bits. */
static void long_calls_many_times(struct kunit *test)
{
	struct kfi_stats *stats = new_stats(test, 1);
	const u64 hour = 3600ULL * NSEC_PER_SEC;
	struct kfi_stats_row *rows;

	for (int i = 0; i < 200; i++)
		add(stats, 0x10, 1000, hour);

	rows = report_of(test, stats, 1).rows;
	KUNIT_EXPECT_EQ(test, rows[0].count, 200000);
	KUNIT_EXPECT_EQ(test, rows[0].total, 200000 * hour);
	KUNIT_EXPECT_EQ(test, rows[0].self, 100000 * hour);
	KUNIT_EXPECT_EQ(test, rows[0].max, hour);
}

static void full_table(struct kunit *test)
{
	struct kfi_stats *stats = new_stats(test, 64);
	struct kfi_stats_report report;

	for (int round = 0; round < 2; round++) {
		for (unsigned long i = 1; i <= 100; i++)
			add(stats, i * 16, 1, i);
	}

	report = report_of(test, stats, 64);
	KUNIT_EXPECT_EQ(test, report.no_room, 2 * 36);
	for (int i = 0; i < 64; i++)
		KUNIT_EXPECT_EQ(test, report.rows[i].total, 2 * (64 - i));
}

static void freed_code(struct kunit *test)
{
	const unsigned long func = (unsigned long)dereference_function_descriptor(kfi_stats_new);
	struct kfi_stats *stats = new_stats(test, 8);
	struct kfi_stats_row *rows;

	add(stats, func, 3, 100);
	add(stats, func + 4, 1, 1);
	kfi_stats_retire(stats, func, 4);
	add(stats, func, 2, 100);

	rows = report_of(test, stats, 3).rows;
	KUNIT_ASSERT_NOT_NULL(test, rows[0].gone);
	KUNIT_EXPECT_STREQ(test, rows[0].gone, "kfi_stats_new");
	KUNIT_EXPECT_EQ(test, rows[0].count, 3);
	KUNIT_EXPECT_NULL(test, rows[1].gone);
	KUNIT_EXPECT_EQ(test, rows[1].count, 2);
	KUNIT_EXPECT_NULL(test, rows[2].gone);
}

static struct kunit_case stats_tests[] = {
	KUNIT_CASE(merged_and_sorted),
	KUNIT_CASE(long_calls_many_times),
	KUNIT_CASE(full_table),
	KUNIT_CASE(freed_code),
	{ }
};

static struct kunit_suite stats_suite = {
	.name		= "kfi_stats",
	.test_cases	= stats_tests,
};

kunit_test_suite(stats_suite);
