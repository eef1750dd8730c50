// SPDX-License-Identifier: GPL-2.0
/*
 * Writing a model as a trace.dat, also for machines that no test guest covers. See
 * trace-cmd.dat.v6(5).
 */
#include <inttypes.h>
#include <string.h>

#include "tests/model/model.h"

#define PAGE		4096
#define CALL_ID		21
#define ENTRY_ID	22
#define RETADDR_ID	23
#define EXIT_ID		24
#define ARGUMENTS	6
#define TIME_EXTEND	30
#define DELTA_BITS	27

/* The page that is being filled for a CPU, and the timestamps of its and any CPU's last record */
struct pages {
	unsigned int	cpu;
	off_t		page, used;
	uint64_t	last, time;
};

/* The two functions are those of one tracer. With @is_own, the file seems to be our recorder's. */
struct machine {
	FILE		*file;
	bool		big_endian;
	unsigned int	word;
	void		(*put_formats)(const struct machine *machine);
	void		(*put_records)(const struct machine *machine, struct pages *pages,
				       const struct model *model);
	bool		is_own;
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

static void put_call_format(const struct machine *machine)
{
	put(machine, 4, 1);
	put_sized(machine, 8, call_format(machine->word));
}

/* Write the format of a record that has @fields after its function. Frees @fields. */
static void put_graph_format(const struct machine *machine, const char *name, int id, char *fields)
{
	put_sized(machine, 8,
		  format("name: %s\nID: %d\nformat:\n" FIELD("unsigned short common_type")
			 FIELD("u8 common_flags") FIELD("u8 common_preempt_count")
			 FIELD("int common_pid") "\n" FIELD("unsigned long func")
			 "%s\nprint fmt: \"%%lu\", REC->func\n",
			 name, id, 0, 2, 2, 1, 3, 1, 4, 4, 8, machine->word, fields));
	free(fields);
}

/* The records of Linux 7.3 with CONFIG_FUNCTION_GRAPH_RETADDR and CONFIG_FUNCTION_GRAPH_RETVAL */
static void put_graph_formats(const struct machine *machine)
{
	const unsigned int word = machine->word, second = 8 + word, third = second + word;

	put(machine, 4, 3);
	put_graph_format(machine, "funcgraph_entry", ENTRY_ID,
			 format(FIELD("unsigned long depth") FIELD("unsigned long args[]"),
				second, word, third, 0));
	put_graph_format(machine, "fgraph_retaddr_entry", RETADDR_ID,
			 format(FIELD("unsigned long depth") FIELD("unsigned long retaddr")
				FIELD("unsigned long args[]"),
				second, word, third, word, third + word, 0));
	put_graph_format(machine, "funcgraph_exit", EXIT_ID,
			 format(FIELD("unsigned long retval") FIELD("unsigned int depth")
				FIELD("unsigned int overrun") FIELD("unsigned long long calltime")
				FIELD("unsigned long long rettime"),
				second, word, third, 4, third + 4, 4, third + 8, 8, third + 16, 8));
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
	if (func > MODEL_FUNCS)
		return format("%" PRIx64 " t " UNLOADED_HEAD "0\n", UNLOADED_SLOT(0));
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
	machine->put_formats(machine);
	put(machine, 4, 0);
	put_sized(machine, 4, list(0, MODEL_FUNCS + 1 + machine->is_own, symbol_line));
	put(machine, 4, 0);
	put_sized(machine, 8, list(MODEL_CPUS, MODEL_TASKS, task_line));
	put(machine, 4, MODEL_CPUS);
	put_name(machine, "flyrecord");
}

static void put_event_header(const struct machine *machine, uint32_t type, uint32_t delta)
{
	put(machine, 4, machine->big_endian ? type << DELTA_BITS | delta : delta << 5 | type);
}

/*
 * Write a record up to its own fields, of which it has @size bytes. Returns false if it
 * is not for these pages. Records with one timestamp have no order across CPUs, so each
 * timestamp is later than the last, as a real clock's is.
 */
static bool begin_record(const struct machine *machine, struct pages *pages,
			 const struct model_call *call, unsigned int id, unsigned int size)
{
	static const uint8_t flags[] = { 0, 0x10, 0x08, 0x48 };
	const off_t data = 8 + machine->word, record = 20 + size;
	const bool is_entry = id == ENTRY_ID || id == RETADDR_ID;
	uint64_t delta;

	pages->time = max_u64(pages->time + 1, call->start + (is_entry ? 0 : call->duration));
	if (call->cpu != pages->cpu || call->lost)
		return false;
	if (data + pages->used + record > PAGE) {
		pages->page += PAGE;
		pages->used = 0;
	}
	if (!pages->used) {
		fseeko(machine->file, pages->page + PAGE - 1, SEEK_SET);
		put(machine, 1, 0);
		fseeko(machine->file, pages->page, SEEK_SET);
		put(machine, 8, pages->time);
		pages->last = pages->time;
	}
	fseeko(machine->file, pages->page + 8, SEEK_SET);
	put(machine, machine->word, pages->used + record);
	fseeko(machine->file, pages->page + data + pages->used, SEEK_SET);
	delta = pages->time - pages->last;
	pages->last = pages->time;
	pages->used += record;

	put_event_header(machine, TIME_EXTEND, delta % (1 << DELTA_BITS));
	put(machine, 4, delta >> DELTA_BITS);
	put_event_header(machine, (8 + size) / 4, 0);
	put(machine, 2, id);
	put(machine, 1, flags[call->context]);
	put(machine, 1, 0);
	put(machine, 4, model_pid(call->task));
	return true;
}

static void put_call(const struct machine *machine, struct pages *pages,
		     const struct model_call *call)
{
	if (!begin_record(machine, pages, call, CALL_ID, 32 + 2 * machine->word))
		return;
	put(machine, 2, call->unfinished);
	put(machine, 2, call->depth);
	put(machine, 4, UINT32_MAX);
	put(machine, 8, call->self);
	put(machine, 8, call->duration);
	put(machine, 8, call->start);
	put(machine, machine->word, MODEL_ADDRESS(call->func) + 4);
	put(machine, machine->word, MODEL_ADDRESS(call->caller) + 0x1c);
}

static void put_calls(const struct machine *machine, struct pages *pages, const struct model *model)
{
	for (size_t i = 0; i < model->count; i++)
		put_call(machine, pages, model->by_return[i]);
}

/* The options can change during a trace, so one file has entries of all four sizes. */
static void put_entry(const struct machine *machine, struct pages *pages,
		      const struct model_call *call)
{
	const bool has_caller = call->func & 1;
	const unsigned int arguments = call->func & 2 ? ARGUMENTS : 0;

	if (!begin_record(machine, pages, call, has_caller ? RETADDR_ID : ENTRY_ID,
			  (2 + has_caller + arguments) * machine->word))
		return;
	put(machine, machine->word, MODEL_ADDRESS(call->func) + 4);
	put(machine, machine->word, call->level);
	if (has_caller)
		put(machine, machine->word, MODEL_ADDRESS(call->caller) + 0x1c);
	for (unsigned int i = 0; i < arguments; i++)
		put(machine, machine->word, UINT64_MAX);
}

static void put_exit(const struct machine *machine, struct pages *pages,
		     const struct model_call *call)
{
	if (!begin_record(machine, pages, call, EXIT_ID, 24 + 2 * machine->word))
		return;
	put(machine, machine->word, MODEL_ADDRESS(call->func) + 4);
	put(machine, machine->word, UINT64_MAX);
	put(machine, 4, call->level);
	put(machine, 4, 0);
	put(machine, 8, call->start);
	put(machine, 8, call->start + call->duration);
}

static void put_graph(const struct machine *machine, struct pages *pages, const struct model *model)
{
	struct model_call **entries __free(free) = model_in_order_of_entry(model);

	for (size_t entry = 0, i = 0; i < model->count; i++) {
		const struct model_call *call = model->by_return[i];

		while (entry < model->count && entries[entry]->start < call->start + call->duration)
			put_entry(machine, pages, entries[entry++]);
		put_exit(machine, pages, call);
	}
}

/* Returns the end of the CPU's pages. */
static off_t put_pages(const struct machine *machine, const struct model *model, unsigned int cpu,
		       off_t page)
{
	struct pages pages = { .cpu = cpu, .page = page };

	machine->put_records(machine, &pages, model);
	return pages.used ? pages.page + PAGE : pages.page;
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
	put_file(&(struct machine){ file, false, 8, put_call_format, put_calls, false }, model,
		 PAGE);
}

void write_dat_be32(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, true, 4, put_call_format, put_calls, false }, model,
		 PAGE);
}

void write_own_dat(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, false, 8, put_call_format, put_calls, true }, model,
		 PAGE);
}

void write_own_dat_be32(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, true, 4, put_call_format, put_calls, true }, model, PAGE);
}

void write_graph_dat(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, false, 8, put_graph_formats, put_graph, false }, model,
		 PAGE);
}

void write_graph_dat_be32(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, true, 4, put_graph_formats, put_graph, false }, model,
		 PAGE);
}

/* The file is sparse, so it takes almost no space. */
void write_dat_past_4gib(const struct model *model, FILE *file)
{
	put_file(&(struct machine){ file, false, 8, put_call_format, put_calls, false }, model,
		 ((off_t)1 << 32) - PAGE);
}
