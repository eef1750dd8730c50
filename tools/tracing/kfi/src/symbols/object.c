// SPDX-License-Identifier: GPL-2.0
/* Listing the symbols of a program or a shared library, with their offsets in its file */
#include <gelf.h>
#include <string.h>

#include "symbols/object.h"

#define VERSION_INDEX	0x7fff

/**
 * struct object - an open ELF file
 * @elf: the handle of libelf
 * @header: the ELF header
 * @versyms: the index of each dynamic symbol's version, or NULL
 * @verdefs: the section that names the versions, or NULL
 */
struct object {
	Elf		*elf;
	GElf_Ehdr	header;
	Elf_Data	*versyms;
	Elf_Scn		*verdefs;
};

static Elf_Scn *find_section(Elf *elf, GElf_Word type)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_nextscn(elf, section))) {
		if (gelf_getshdr(section, &header) && header.sh_type == type)
			break;
	}
	return section;
}

static const char *version_of(const struct object *object, int index)
{
	Elf_Data *data = elf_getdata(object->verdefs, NULL);
	GElf_Versym version;
	GElf_Verdaux name;
	GElf_Shdr header;
	GElf_Verdef def;

	if (!gelf_getversym(object->versyms, index, &version) ||
	    (version & VERSION_INDEX) <= VER_NDX_GLOBAL || !gelf_getshdr(object->verdefs, &header))
		return NULL;

	for (uint64_t at = 0; at <= INT32_MAX && gelf_getverdef(data, (int)at, &def);) {
		if (def.vd_ndx == (version & VERSION_INDEX) &&
		    gelf_getverdaux(data, (int)(at + def.vd_aux), &name))
			return elf_strptr(object->elf, header.sh_link, name.vda_name);
		if (!def.vd_next)
			break;
		at += def.vd_next;
	}
	return NULL;
}

/*
 * Convert an address to a file offset. Using the segments works for fixed and
 * relocatable programs.
 */
static bool find_code(Elf *elf, uint64_t address, uint64_t *offset)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) &&
		    address - segment.p_vaddr < segment.p_filesz) {
			*offset = address - segment.p_vaddr + segment.p_offset;
			return true;
		}
	}
	return false;
}

/* Set the kind and the offset of @symbol. Returns false if @entry is not a definition. */
static bool classify(const struct object *object, const GElf_Sym *entry, struct symbol *symbol)
{
	int type = GELF_ST_TYPE(entry->st_info);

	if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS || type == STT_SECTION)
		return false;

	/* A function written in assembly may have no type. */
	if (type == STT_GNU_IFUNC)
		symbol->kind = SYMBOL_INDIRECT;
	else if ((type != STT_FUNC && type != STT_NOTYPE) ||
		 !find_code(object->elf, entry->st_value, &symbol->offset))
		symbol->kind = SYMBOL_DATA;
	else if (object->header.e_machine == EM_ARM && (entry->st_value & 1))
		symbol->kind = SYMBOL_THUMB;
	else
		symbol->kind = SYMBOL_FUNCTION;
	return true;
}

static void visit_table(const struct object *object, GElf_Word type, symbol_fn visit, void *data)
{
	Elf_Scn *section = find_section(object->elf, type);
	Elf_Data *table = elf_getdata(section, NULL);
	GElf_Shdr header;
	GElf_Sym entry;

	if (!table || !gelf_getshdr(section, &header))
		return;

	for (int i = 0; gelf_getsym(table, i, &entry); i++) {
		char *bare __free(free) = NULL;
		struct symbol symbol = {};
		const char *at;

		symbol.name = elf_strptr(object->elf, header.sh_link, entry.st_name);
		if (!symbol.name || !classify(object, &entry, &symbol))
			continue;

		/* .symtab has the version in the name, and .dynsym in a table of its own. */
		at = strchr(symbol.name, '@');
		if (at) {
			bare = must_have(strndup(symbol.name, at - symbol.name));
			symbol.name = bare;
			symbol.version = at + strspn(at, "@");
		} else if (type == SHT_DYNSYM) {
			symbol.version = version_of(object, i);
		}
		visit(&symbol, data);
	}
}

/* A symbol that is in both tables is visited twice. Returns false if the file is not ELF. */
bool object_each_symbol(int fd, symbol_fn visit, void *data)
{
	struct object object;
	bool is_elf;

	elf_version(EV_CURRENT);
	object.elf = elf_begin(fd, ELF_C_READ, NULL);
	is_elf = gelf_getehdr(object.elf, &object.header);
	if (is_elf) {
		object.versyms = elf_getdata(find_section(object.elf, SHT_GNU_versym), NULL);
		object.verdefs = find_section(object.elf, SHT_GNU_verdef);
		visit_table(&object, SHT_DYNSYM, visit, data);
		visit_table(&object, SHT_SYMTAB, visit, data);
	}
	elf_end(object.elf);
	return is_elf;
}

/* Does @suffix mark a compiler's clone that is called like the function? .cold code is not. */
static bool is_clone_suffix(const char *suffix)
{
	static const char * const kinds[] = { ".isra.", ".constprop.", ".part.", ".lto_priv." };

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		if (skip_prefix(suffix, kinds[i]))
			return !strstr(suffix, ".cold");
	}
	return false;
}

/* @wanted is NAME, which means every version and clone, NAME@VERSION or NAME@@VERSION. */
bool symbol_matches(const struct symbol *symbol, const char *wanted)
{
	size_t length = strcspn(wanted, "@");
	const char *version = wanted + length;

	if (!length || strncmp(symbol->name, wanted, length) != 0)
		return false;
	if (!*version)
		return !symbol->name[length] || is_clone_suffix(symbol->name + length);
	return !symbol->name[length] && symbol->version &&
	       !strcmp(symbol->version, version + strspn(version, "@"));
}
