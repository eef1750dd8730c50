// SPDX-License-Identifier: GPL-2.0
/* The records and the labels of watches in a trace.dat, which is written here in the host's form */
#include <stdio.h>

#include "record/save/internal.h"
#include "tests/command.h"

#define PAGE		4096
#define TEXT		UINT64_C(0xffffffff81000000)
#define MEMCPY		(TEXT + 0x100)
#define WRECK		(TEXT + 0x200)
#define OPEN_FOO	(TEXT + 0x300)
#define GOOD_OP		(TEXT + 0x400)

static const char symbols[] =
	"ffffffff81000100 T __memcpy\nffffffff81000200 T wreck\nffffffff81000300 T open_foo\n"
	"ffffffff81000400 T good_op\nffffffff81000500 T _etext\n";

enum { ACCESS = 1, OBJECT, UNSEEN, STACK };

/* One layout serves all the records, since a reader finds the fields by name. */
struct record {
	uint16_t	type;
	uint8_t		flags, preempt_count;
	int32_t		pid;
	uint64_t	ip, old, new, object, origin;
	int32_t		copy;
	uint8_t		bits, is_signed, freed, unused;
	char		name[24], word[8], comm[16];
};

#define FIELD(declaration, offset, size) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:0;\n"
#define FORMAT(name, id, fields)							\
	"name: " name "\nID: " #id "\nformat:\n" FIELD("unsigned short common_type", 0, 2)	\
	FIELD("u8 common_flags", 2, 1) FIELD("u8 common_preempt_count", 3, 1)		\
	FIELD("int common_pid", 4, 4) "\n" fields "\nprint fmt: \"x\"\n"
#define NAMED	"" FIELD("u64 object", 32, 8) FIELD("char name[24]", 56, 24)
#define VALUES	"" FIELD("u64 old", 16, 8) FIELD("u64 new", 24, 8) FIELD("u8 bits", 52, 1) \
		FIELD("u8 is_signed", 53, 1)
#define WRITER	"" FIELD("unsigned long ip", 8, 8) FIELD("char comm[16]", 88, 16)

static const char * const formats[] = {
	FORMAT("ksym_access", 1, NAMED VALUES WRITER FIELD("unsigned long origin", 40, 8)
	       FIELD("u8 freed", 54, 1) FIELD("char mode[8]", 80, 8)),
	FORMAT("ksym_object", 2, NAMED WRITER FIELD("char state[8]", 80, 8)
	       FIELD("u64 refused", 16, 8) FIELD("u64 missed", 24, 8)),
	FORMAT("ksym_unseen", 3, NAMED VALUES FIELD("s32 copy", 48, 4)),
	FORMAT("kernel_stack", 4, FIELD("unsigned long caller[8]", 8, 64)),
};

static const struct record records[] = {
	{ OBJECT, .pid = 7, .ip = OPEN_FOO + 8, .object = 2, .name = "f(arg1)+8", .word = "taken",
	  .comm = "opener" },
	{ ACCESS, .pid = 8, .ip = MEMCPY + 4, .old = GOOD_OP, .new = 0x4141, .object = 2,
	  .bits = 64, .name = "f(arg1)+8", .word = "W", .comm = "writer" },
	{ STACK, .pid = 8, .ip = MEMCPY + 4, .old = WRECK + 12 },
	{ ACCESS, .flags = FLAG_SOFTIRQ, .pid = 8, .ip = WRECK + 4, .new = 7, .object = 5,
	  .origin = OPEN_FOO + 8, .bits = 3, .is_signed = 1, .freed = 1, .name = "p->4&0x38",
	  .word = "W", .comm = "writer" },
	{ UNSEEN, .pid = 8, .old = 1, .new = 2, .copy = -1, .bits = 32, .name = "ring" },
};

static void put_u32(FILE *file, uint32_t number)
{
	fwrite(&number, sizeof(number), 1, file);
}

static void put_u64(FILE *file, uint64_t number)
{
	fwrite(&number, sizeof(number), 1, file);
}

static void put_sized(FILE *file, const char *text)
{
	put_u64(file, strlen(text));
	fputs(text, file);
}

static void put_headers(FILE *file, const char *kallsyms)
{
	fwrite("\x17\x08\x44tracing6", 12, 1, file);
	fputc(__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__, file);
	fputc(sizeof(uint64_t), file);
	put_u32(file, PAGE);
	fwrite("header_page", 12, 1, file);
	put_sized(file, FIELD(" u64 timestamp", 0, 8) FIELD(" local_t commit", 8, 8)
			FIELD(" int overwrite", 8, 1) FIELD(" char data", 16, 4080));
	fwrite("header_event", 13, 1, file);
	put_sized(file, "# compressed entry header\n");
	put_u32(file, ARRAY_SIZE(formats));
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++)
		put_sized(file, formats[i]);
	put_u32(file, 0);
	put_u32(file, strlen(kallsyms));
	fputs(kallsyms, file);
	put_u32(file, 0);
	put_sized(file, "");
	put_u32(file, 1);
	fwrite("flyrecord", 10, 1, file);
	put_u64(file, PAGE);
	put_u64(file, PAGE);
}

static const char *file_of_records(void)
{
	const uint32_t words = sizeof(struct record) / 4, delta = NSEC_PER_USEC;
	static char bytes[2 * PAGE];
	FILE *file = fmemopen(bytes, sizeof(bytes), "r+");
	struct labels labels = {};
	char *kallsyms;

	labels_add(&labels, "f(arg1)+8", "(struct foo *)f(arg1)->op", VALUE_POINTER);
	labels_add(&labels, "quiet", "quiet.member", VALUE_UNSIGNED);
	kallsyms = with_labels(&labels, symbols);
	put_headers(file, kallsyms);
	free(kallsyms);
	labels_free(&labels);

	fseek(file, PAGE, SEEK_SET);
	put_u64(file, NSEC_PER_SEC);
	put_u64(file, ARRAY_SIZE(records) * (4 + sizeof(struct record)));
	for (size_t i = 0; i < ARRAY_SIZE(records); i++) {
		put_u32(file, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? words << 27 | delta :
								       delta << 5 | words);
		fwrite(&records[i], sizeof(records[i]), 1, file);
	}
	fclose(file);
	return file_of_bytes(bytes, sizeof(bytes));
}

static const char findings[] =
	"1. p->4&0x38: 0 -> -1, written after the free by wreck\n"
	"   In a softirq on CPU 0, at 1.000004\n"
	"   The trace does not show who freed it\n"
	"   Object 5: the pointer was set by open_foo\n\n"
	"2. ring: 1 -> 2, changed unseen\n"
	"   Noticed at 1.000005\n"
	"   The writer is unknown. It may be DMA, a write through another mapping,\n"
	"   or a write while the watch was paused.\n\n"
	"3. (struct foo *)f(arg1)->op: good_op -> 0x4141, written by wreck, through memcpy\n"
	"   In writer-8 on CPU 0, at 1.000002\n"
	"   Stack: __memcpy < wreck\n"
	"   Object 2: given to f by open_foo, in opener-7 on CPU 0, at 1.000001\n\n"
	"The watch on (struct foo *)f(arg1)->op followed 2 objects\n"
	"The trace has no hit on quiet.member\n"
	"The trace has no hit on ring\n";

TEST(a_trace_dat_has_the_records_and_labels_of_watches)
{
	assert_int_equal(run(report, file_of_records()), 0);
	assert_contains(outcome.out, findings);
}

TEST(resolve_keeps_the_labels_of_watches)
{
	run(resolve, "-m", file_of(symbols), "--offset", "0", file_of_records());
	assert_int_equal(outcome.status, 0);
	run(report, file_of(outcome.out));
	assert_contains(outcome.out, findings);
}
