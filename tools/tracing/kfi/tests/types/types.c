// SPDX-License-Identifier: GPL-2.0
/* Words and their types, and prototypes from BTF and from the DWARF of this very program */
#include <bpf/btf.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/unit.h"
#include "types/types.h"

#define INT	(TYPE_SIGNED | 4)
#define LONG	(TYPE_SIGNED | 8)

TEST(only_a_signed_number_or_a_pointer_is_an_error)
{
	assert_int_equal(error_in(0xffffffea, INT), 22);
	assert_int_equal(error_in(0x12345678ffffffea, INT), 22);
	assert_int_equal(error_in(0xffffffea, LONG), 0);
	assert_int_equal(error_in(-4095, LONG), 4095);
	assert_int_equal(error_in(-4096, LONG), 0);
	assert_int_equal(error_in(-12, TYPE_POINTER | 8), 12);
	assert_int_equal(error_in(0xfffffff4, TYPE_POINTER | 8), 0);
	assert_int_equal(error_in(0xfffffff4, TYPE_POINTER | 4), 12);
	assert_int_equal(error_in(-22, TYPE_UNSIGNED | 8), 0);
	assert_int_equal(error_in(-22, TYPE_SIGNED | 2), 0);
	assert_int_equal(error_in(-22, TYPE_VOID), 0);
	assert_int_equal(error_in(0xffffffea, TYPE_UNKNOWN), 22);
	assert_int_equal(error_in(0x1ffffffea, TYPE_UNKNOWN), 0);
	assert_int_equal(error_in(0, INT), 0);
}

TEST(errors_have_names)
{
	assert_string_equal(show_result(0xffffffea, INT, 22).text, "-22 (EINVAL)");
	assert_string_equal(show_result(-517, TYPE_UNKNOWN, 517).text, "-517 (EPROBE_DEFER?)");
	assert_string_equal(show_result(0x101, TYPE_UNSIGNED | 1, 0).text, "1");
	assert_int_equal(parse_error("-enotsupp"), 524);
	assert_int_equal(parse_error("EWOULDBLOCK"), 11);
	assert_int_equal(parse_error("4095"), 4095);
	assert_int_equal(parse_error("4096"), 0);
	assert_int_equal(parse_error(""), 0);
}

static char *call_text(const char *syscall, enum machine_kind machine, uint64_t a, uint64_t b,
		       uint64_t c)
{
	const uint64_t words[] = { a, b, c };

	return arguments_text(&(struct arguments){ words, 3, NULL, syscall, machine, false });
}

TEST(constants_have_the_names_of_the_traced_machine)
{
	assert_text(call_text("openat", MACHINE_X86, 0xffffff9c, 0, 02200000),
		    "AT_FDCWD, 0, O_RDONLY|O_DIRECTORY|O_CLOEXEC");
	assert_text(call_text("openat", MACHINE_ARM, -100, 0, 0200102),
		    "AT_FDCWD, 0, O_RDWR|O_CREAT|O_DIRECT");
	assert_text(call_text("openat", MACHINE_UNKNOWN, 3, 0, 04210001),
		    "3, 0, O_WRONLY|O_SYNC|0x10000");
	assert_text(call_text("tgkill", MACHINE_X86, 9, 9, 9), "9, 9, SIGKILL");
	assert_text(call_text("kill", MACHINE_X86, 1, 0, 0), "1, 0, 0");
	assert_text(call_text("read", MACHINE_X86, 0xffffff9c, 9, 9), "0xffffff9c, 9, 9");
}

static char *found(struct types *types, const char *name, uint64_t address)
{
	const struct prototype *prototype = types_find(types, name, address);

	return prototype ? prototype_encode("", prototype) : format("none");
}

struct pair {
	long first, second;
};

enum level { LOW = -1, HIGH };

static int typed_sample(const char *name, enum level level, unsigned char mode)
{
	return *name + level + mode;
}

static void typed_wide(int fd, struct pair pair, int after)
{
	printf("%ld", fd + pair.first + after);
}

#define SAMPLE	":3:24,,int:48,name,const~char~*:24,level,enum~level:31,mode,unsigned~char"

TEST(dwarf_gives_prototypes_but_no_names_to_a_clone_or_past_a_structure)
{
	const uint64_t address = (uintptr_t)typed_sample, wide = (uintptr_t)typed_wide;
	struct types *types = types_new();

	types_add_file(types, "/proc/self/exe");
	assert_text(found(types, "typed_sample", address + 0x200000), SAMPLE);
	assert_text(found(types, "typed_wide", wide + 0x200000),
		    ":6:10,,void:24,fd,int:0,,:0,,:0,,:0,,:0,,");
	assert_text(found(types, "typed_sample.isra.0", 0), ":6:0,,:0,,:0,,:0,,:0,,:0,,:0,,");
	assert_text(found(types, "typed_wide.part.0", 0), ":6:10,,:0,,:0,,:0,,:0,,:0,,:0,,");
	assert_int_equal(types_misfits(types), 0);
	assert_text(found(types, "typed_sample", address + 16), "none");
	assert_int_equal(types_misfits(types), 1);

	types_add_encoded(types, "carried" SAMPLE);
	assert_text(found(types, "carried", 0), SAMPLE);
	assert_string_equal(types_find(types, "carried", 0)->args[0].spelling, "const char *");
	types_add_encoded(types, "damaged:9:");
	assert_int_equal(types_find(types, "damaged", 0)->nr_args, ARGS_MAX);
	types_free(types);
}

static void add_function(struct btf *btf, const char *name, int result, int arg)
{
	const int proto = btf__add_func_proto(btf, result);

	btf__add_func_param(btf, "arg", arg);
	btf__add_func(btf, name, BTF_FUNC_STATIC, proto);
}

TEST(btf_gives_prototypes_unless_two_of_one_name_differ)
{
	struct btf *btf = btf__new_empty();
	const int number = btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	const int size = btf__add_typedef(btf, "size_t", btf__add_int(btf, "unsigned long", 8, 0));
	const int fd = open_scratch();
	struct types *types = types_new();
	const void *raw;
	uint32_t length;

	char *path __free(free) = format("/proc/self/fd/%d", fd);

	add_function(btf, "count", size, btf__add_ptr(btf, number));
	add_function(btf, "twin", number, number);
	add_function(btf, "twin", 0, number);
	raw = btf__raw_data(btf, &length);
	write_scratch(fd, raw, length, 0);

	types_add_file(types, path);
	assert_text(found(types, "count", 0), ":1:38,,size_t:48,arg,int~*");
	assert_text(found(types, "twin", 0), "none");
	types_free(types);
	btf__free(btf);
	close(fd);
}
