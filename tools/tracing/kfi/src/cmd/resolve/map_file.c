// SPDX-License-Identifier: GPL-2.0
/* Reading a System.map, a copy of /proc/kallsyms or a vmlinux */
#include <ctype.h>
#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cmd/resolve/symtab.h"
#include "read/lines/lines.h"

/* Enough for a vmlinux with DWARF, but it stops a pipe that never ends. */
#define PIPE_SIZE_MAX	(1024UL * 1024 * 1024)

/* Returns the type letter that nm would print, as far as symtab_add() needs it. */
static char type_of(Elf *elf, const GElf_Sym *entry)
{
	GElf_Shdr section;

	if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE ||
	    !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
	    !(section.sh_flags & SHF_ALLOC))
		return 'A';
	if (!(section.sh_flags & SHF_EXECINSTR))
		return 'D';
	return GELF_ST_BIND(entry->st_info) == STB_WEAK ? 'W' : 'T';
}

static void add_table(struct symtab *symtab, Elf *elf, Elf_Scn *section, size_t strings, bool arm)
{
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Sym entry;

	for (int i = 0; gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, strings, entry.st_name);

		/* The low bit only says that the code is Thumb. */
		if (arm && GELF_ST_TYPE(entry.st_info) == STT_FUNC)
			entry.st_value &= ~UINT64_C(1);
		if (name)
			symtab_add(symtab, entry.st_value, type_of(elf, &entry), name, NULL);
	}
}

static void read_elf(struct symtab *symtab, int fd)
{
	Elf_Scn *section = NULL;
	GElf_Ehdr file;
	GElf_Shdr header;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	if (!gelf_getehdr(elf, &file))
		die("%s is a damaged ELF file: %s", symtab->path, elf_errmsg(-1));
	if (file.e_type == ET_REL)
		die("%s is a module or an object, which has no addresses; use /proc/kallsyms",
		    symtab->path);

	while ((section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
			add_table(symtab, elf, section, header.sh_link, file.e_machine == EM_ARM);
	}
	elf_end(elf);
	if (!symtab->kernel.count)
		die("%s has no symbol table: it is stripped or truncated", symtab->path);
}

/* Returns what follows "ADDRESS TYPE ", or NULL. */
static const char *parse_head(const char *at, uint64_t *address, char *type)
{
	const char *start;

	/* Skip a UTF-16 byte order mark. lines_next() has already dropped the NUL bytes. */
	at = skip_prefix(at, "\xff\xfe") ?: skip_prefix(at, "\xfe\xff") ?: at;
	start = at + strspn(at, BLANKS);
	if (!scan_hex(&at, address) || !isblank((unsigned char)*at))
		return NULL;
	/* An address of any other width has been truncated. */
	start = skip_prefix(start, "0x") ?: start;
	if (at - start != 8 && at - start != 16)
		return NULL;

	at += strspn(at, BLANKS);
	*type = *at;
	if ((!isalpha((unsigned char)*at) && *at != '?') || !isblank((unsigned char)at[1]))
		return NULL;
	return at + 1 + strspn(at + 1, BLANKS);
}

static bool begins_symbol(const char *line)
{
	uint64_t address;
	char type;

	return parse_head(line, &address, &type);
}

/* ADDRESS TYPE NAME [[MODULE]] */
static bool take_line(struct symtab *symtab, char *line)
{
	char *name, *module, *rest;
	uint64_t address;
	char type;

	name = (char *)parse_head(line, &address, &type);
	if (!name || !strtok_r(name, BLANKS, &rest))
		return false;
	for (const char *at = name; *at; at++) {
		if (!isgraph((unsigned char)*at))
			return false;
	}
	module = strtok_r(NULL, BLANKS, &rest);
	if (module && (*module != '[' || module[strlen(module) - 1] != ']'))
		return false;
	if (module)
		module[strlen(module) - 1] = '\0';
	symtab_add(symtab, address, type, name, module ? module + 1 : NULL);
	return true;
}

/* A blank line, a comment, or what nm prints for a symbol with no address */
static bool is_harmless(const char *line)
{
	line += strspn(line, BLANKS);
	return !*line || *line == '#' || (strchr("Uvw", *line) && line[1] == ' ');
}

/* Lines before the first symbol and after the last are a terminal's output, and are not errors. */
static void read_text(struct symtab *symtab, int fd)
{
	uint64_t good = 0, bad = 0, pending = 0, first_bad = 0;
	struct lines lines;

	lines_open(&lines, fd, begins_symbol);
	while (lines_next(&lines)) {
		if (is_harmless(lines.text))
			continue;
		if (take_line(symtab, lines.text)) {
			good++;
			bad += pending;
			pending = 0;
		} else if (good) {
			first_bad = first_bad ?: lines.number;
			pending++;
		}
	}
	lines_close(&lines);

	if (!lines.number)
		die("%s is empty", symtab->path);
	if (!good)
		die("%s is not a System.map, a copy of /proc/kallsyms or an uncompressed vmlinux",
		    symtab->path);
	if (!symtab->kernel.count && !symtab->modules.count)
		die("%s has only zeros for addresses; copy it as root, with kernel.kptr_restrict=1",
		    symtab->path);
	if (bad)
		warning("%s: %" PRIu64 " damaged line%s left out, the first at line %" PRIu64,
			symtab->path, bad, plural(bad), first_bad);
}

/* A pipe is copied to a temporary file, since the parsers seek. */
static int open_map(const char *path)
{
	char *data __free(free) = NULL;
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat file;
	size_t size;

	if (fd < 0 || fstat(fd, &file))
		die("cannot read %s: %m", path);
	if (S_ISREG(file.st_mode))
		return fd;

	data = read_fd(fd, PIPE_SIZE_MAX, &size);
	if (!data)
		die("cannot read %s: %m", path);
	close(fd);
	fd = open_scratch();
	write_scratch(fd, data, size, 0);
	return fd;
}

void symtab_load(struct symtab *symtab, const char *path)
{
	int fd = open_map(path);
	char magic[SELFMAG];

	symtab->path = strcmp(path, "-") ? path : "standard input";
	if (pread(fd, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG))
		read_elf(symtab, fd);
	else
		read_text(symtab, fd);
	close(fd);
	symtab_finish(symtab);
}
