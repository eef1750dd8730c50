// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a model as a trace.dat, also for machines that no test guest covers. See
 * trace-cmd.dat.v6(5).
 */
#include <string.h>

#include "tests/model/model.h"

#define PAGE		4096
#define CALL_ID		21
#define TIME_EXTEND	30
#define DELTA_BITS	27

struct machine {
	FILE		*file;
	bool		big_endian;
	unsigned int	word;
};

static void put(const struct machine *machine, unsigned int size, uint64_t value)
{
	for (unsigned int i = 0; i < size; i++)
		fputc((uint8_t)(value >> 8 * (machine->big_endian ? size - 1 - i : i)),
		      machine->file);
}

static void put_name(const struct machine *machine, const char *name)
{
	fwrite(name, 1, strlen(name) + 1, machine->file);
}

/* Write @text after its length. Frees @text. */
static void put_sized(const struct machine *machine, unsigned int size, char *text)
{
	put(machine, size, strlen(text));
	fputs(text, machine->file);
	free(text);
}

#define FIELD(declaration)	"\tfield:" declaration ";\toffset:%u;\tsize:%u;\tsigned:0;\n"

/*
 * The fields are in another order than the kernel's, and there is an unknown one,
 * to check that the reader finds them by name.
 */
static char *call_format(unsigned int word)
{
	return format("name: kfi_call\nID: %d\nformat:\n" FIELD("unsigned short common_type")
		      FIELD("u8 common_flags") FIELD("u8 common_preempt_count")
		      FIELD("int common_pid") "\n" FIELD("u16 flags") FIELD("u16 depth")
		      FIELD("u32 novelty") FIELD("u64 self") FIELD("u64 duration")
		      FIELD("u64 calltime") FIELD("unsigned long func")
		      FIELD("unsigned long call_site") "\nprint fmt: \"%%u\", REC->depth\n",
		      CALL_ID, 0, 2, 2, 1, 3, 1, 4, 4, 8, 2, 10, 2, 12, 4, 16, 8, 24, 8, 32, 8,
		      40, word, 40 + word, word);
}

static char *list(unsigned int first, unsigned int end, char *(*line_of)(unsigned int index))
{
	char *all = format("%s", "");

	for (unsigned int i = first; i < end; i++) {
		char *before __free(free) = all, *line __free(free) = line_of(i);

		all = format("%s%s", before, line);
	}
	return all;
}

static char *symbol_line(unsigned int func)
{
	return format("%x T f%u\n", MODEL_ADDRESS(func), func);
}

static char *task_line(unsigned int task)
{
	return format("%d %s\n", model_pid(task), model_comm(task));
}

static void put_headers(const struct machine *machine)
{
	unsigned int word = machine->word;

	put_name(machine, "\x17\x08\x44tracing6");
	put(machine, 1, machine->big_endian);
	put(machine, 1, word);
	put(machine, 4, PAGE);
	put_name(machine, "header_page");
	put_sized(machine, 8, format(FIELD(" u64 timestamp") FIELD(" local_t commit")
				     FIELD(" int overwrite") FIELD(" char data"),
				     0, 8, 8, word, 8, 1, 8 + word, PAGE - 8 - word));
	put_name(machine, "header_event");
	put_sized(machine, 8, format("# compressed entry header\n"));
	put(machine, 4, 1);
	put_sized(machine, 8, call_format(word));
	put(machine, 4, 0);
	put_sized(machine, 4, list(0, MODEL_FUNCS + 1, symbol_line));
	put(machine, 4, 0);
	put_sized(machine, 8, list(MODEL_CPUS, MODEL_TASKS, task_line));
	put(machine, 4, MODEL_CPUS);
	put_name(machine, "flyrecord");
}

static void put_event_header(const struct machine *machine, uint32_t type, uint32_t delta)
{
	put(machine, 4, machine->big_endian ? type << DELTA_BITS | delta : delta << 5 | type);
}

static void put_call(const struct machine *machine, const struct model_call *call, uint64_t delta)
{
	static const uint8_t flags[] = { 0, 0x10, 0x08, 0x48 };

	put_event_header(machine, TIME_EXTEND, delta % (1 << DELTA_BITS));
	put(machine, 4, delta >> DELTA_BITS);
	put_event_header(machine, (40 + 2 * machine->word) / 4, 0);
	put(machine, 2, CALL_ID);
	put(machine, 1, flags[call->context]);
	put(machine, 1, 0);
	put(machine, 4, model_pid(call->task));
	put(machine, 2, call->unfinished);
	put(machine, 2, call->depth);
	put(machine, 4, UINT32_MAX);
	put(machine, 8, call->self);
	put(machine, 8, call->duration);
	put(machine, 8, call->start);
	put(machine, machine->word, MODEL_ADDRESS(call->func) + 4);
	put(machine, machine->word, MODEL_ADDRESS(call->caller) + 0x1c);
}

/*
 * Records with one timestamp have no order across CPUs, so each timestamp is later
 * than the last, as a real clock's is. Returns the end of the CPU's pages.
 */
static off_t put_pages(const struct machine *machine, const struct model *model, unsigned int cpu,
		       off_t page)
{
	const off_t data = 8 + machine->word, record = 52 + 2 * machine->word;
	uint64_t time = 0, last = 0;
	off_t used = 0;

	for (size_t i = 0; i < model->count; i++) {
		const struct model_call *call = model->by_return[i];

		time = max_u64(time + 1, call->start + call->duration);
		if (call->cpu != cpu || call->lost)
			continue;
		if (data + used + record > PAGE) {
			page += PAGE;
			used = 0;
		}
		if (!used) {
			fseeko(machine->file, page + PAGE - 1, SEEK_SET);
			put(machine, 1, 0);
			fseeko(machine->file, page, SEEK_SET);
			put(machine, 8, time);
			last = time;
		}
		fseeko(machine->file, page + data + used, SEEK_SET);
		put_call(machine, call, time - last);
		last = time;
		used += record;
		fseeko(machine->file, page + 8, SEEK_SET);
		put(machine, machine->word, used);
	}
	return used ? page + PAGE : page;
}

static void put_file(const struct machine *machine, const struct model *model, off_t at)
{
	off_t index;

	put_headers(machine);
	index = ftello(machine->file);
	for (unsigned int cpu = 0; cpu < MODEL_CPUS; cpu++, index += 16) {
		off_t end = put_pages(machine, model, cpu, at);

		fseeko(machine->file, index, SEEK_SET);
		put(machine, 8, at);
		put(machine, 8, end - at);
		at = end;
	}
}

void write_dat(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, false, 8 }, model, PAGE);
}

void write_dat_be32(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, true, 4 }, model, PAGE);
}

/* The file is sparse, so it takes almost no space. */
void write_dat_past_4gib(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, false, 8 }, model, ((off_t)1 << 32) - PAGE);
}
