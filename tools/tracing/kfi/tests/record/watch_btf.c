// SPDX-License-Identifier: GPL-2.0
/* Tests of watches with types from BTF. A temporary directory stands in for /sys and /proc. */
#include <bpf/btf.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/record/watch.h"

/* The numbers of the kernel's types, in the order in which they are added */
enum {
	LONG = 1, INT, MODE, ROW, GRID, CHOICE, NODE, NODE_POINTER, NODE_T, PRIVATE,
	PRIVATE_POINTER,
};

static const char symbols[] =
	"ffffffff81000100 T btf_make\n"
	"ffffffff81000200 t btf_cloned.constprop.0\n"
	"ffffffff81000300 t btf_twice\n"
	"ffffffff81000400 t btf_twice\n"
	"ffffffff81000500 T btf_assembly\n"
	"ffffffff82000000 D btf_first\n"
	"ffffffff82000104 D btf_odd\n"
	"ffffffffc0000000 t btf_open\t[btf_drv]\n"
	"ffffffffc0001000 b btf_device\t[btf_drv]\n";

static void add_function(struct btf *btf, const char *name, int result, int argument)
{
	const int proto = btf__add_func_proto(btf, result);

	btf__add_func_param(btf, "it", argument);
	btf__add_func(btf, name, BTF_FUNC_GLOBAL, proto);
}

static struct btf *kernel_btf(void)
{
	struct btf *btf = btf__new_empty();
	int variable;

	btf__add_int(btf, "long unsigned int", 8, 0);
	btf__add_int(btf, "int", 4, BTF_INT_SIGNED);
	btf__add_enum(btf, "btf_mode", 4);
	btf__add_enum_value(btf, "BTF_LOST", -1);
	btf__add_enum_value(btf, "BTF_UP", 5);
	btf__add_array(btf, INT, INT, 3);
	btf__add_array(btf, INT, ROW, 2);
	btf__add_union(btf, NULL, 8);
	btf__add_field(btf, "wide", LONG, 0, 0);
	btf__add_field(btf, "mode", MODE, 0, 0);

	btf__add_struct(btf, "btf_node", 56);
	btf__add_field(btf, "count", INT, 0, 0);
	btf__add_field(btf, "flags", INT, 38, 5);
	btf__add_field(btf, "next", NODE_POINTER, 64, 0);
	btf__add_field(btf, NULL, CHOICE, 128, 0);
	btf__add_field(btf, "grid", GRID, 192, 0);
	btf__add_field(btf, "private", PRIVATE_POINTER, 384, 0);
	btf__add_ptr(btf, NODE);
	btf__add_typedef(btf, "btf_node_t", NODE);
	btf__add_fwd(btf, "btf_private", BTF_FWD_STRUCT);
	assert_int_equal(btf__add_ptr(btf, PRIVATE), PRIVATE_POINTER);

	add_function(btf, "btf_make", NODE_POINTER, INT);
	add_function(btf, "btf_cloned", 0, NODE_POINTER);
	add_function(btf, "btf_twice", 0, NODE_POINTER);
	variable = btf__add_var(btf, "btf_nodes", BTF_VAR_GLOBAL_ALLOCATED, NODE);
	btf__add_datasec(btf, ".data..percpu", 4096);
	btf__add_datasec_var_info(btf, variable, 64, 56);
	return btf;
}

static struct btf *module_btf(struct btf *kernel)
{
	struct btf *btf = btf__new_empty_split(kernel);
	const int private = btf__add_struct(btf, "btf_private", 16);

	btf__add_field(btf, "node", NODE_POINTER, 0, 0);
	btf__add_field(btf, "errors", INT, 96, 0);
	add_function(btf, "btf_open", INT, btf__add_ptr(btf, private));
	return btf;
}

static void put_file(const char *root, const char *name, const void *data, size_t size)
{
	char *path __free(free) = format("%s/%s", root, name);

	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	assert_true(write_file(path, O_CREAT, data, size));
}

static void put_btf(const char *root, const char *name, const struct btf *btf)
{
	uint32_t size;
	const void *data = btf__raw_data(btf, &size);

	put_file(root, name, data, size);
}

static char *make_machine(void)
{
	char *root = format("%s/kfi-test-XXXXXX", getenv("TMPDIR") ?: "/tmp");
	struct btf *kernel = kernel_btf(), *module = module_btf(kernel);

	assert_non_null(mkdtemp(root));
	put_file(root, "proc/kallsyms", symbols, strlen(symbols));
	put_btf(root, "sys/kernel/btf/vmlinux", kernel);
	put_btf(root, "sys/kernel/btf/btf_drv", module);
	btf__set_endianness(kernel, BTF_BIG_ENDIAN);
	put_btf(root, "big-endian", kernel);
	btf__free(module);
	btf__free(kernel);
	return root;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static void cleanup_machine(char **root)
{
	nftw(*root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
	free(*root);
}

TEST(with_no_dwarf_the_types_are_those_of_the_running_kernel)
{
	static const char * const cases[][2] = {
		{ "btf_make(result)->next->grid[1][2]", "btf_make(result)+8->44/4:-w-\n" },
		{ "btf_make(result)->flags", "btf_make(result)+4/2&0x7c0:-w-\n" },
		{ "btf_make(result)->mode if == BTF_LOST when ->count > BTF_UP",
		  "btf_make(result)+16/4:-w- if == -1 when +0/4 > 5\n" },
		{ "btf_nodes@1.wide", "btf_nodes@1+16/8:-w-\n" },
		{ "(struct btf_node)btf_first.wide", "btf_first+16/8:-w-\n" },
		{ "(btf_node_t *)btf_first->count", "btf_first->0/4:-w-\n" },
		{ "(struct btf_node *)btf_first[2]->count", "btf_first+16->0/4:-w-\n" },
		{ "(unsigned long)btf_odd", "btf_odd/4:-w-\nbtf_odd+4/4:-w-\n" },
		{ "(btf_node_t *)btf_assembly(arg1)->wide", "btf_assembly(arg1)+16/8:-w-\n" },
		{ "btf_drv:btf_open(arg1)->node->wide", "btf_drv:btf_open(arg1)+0->16/8:-w-\n" },
		{ "btf_open(arg1)->errors", "btf_drv:btf_open(arg1)+12/4:-w-\n" },
		{ "(struct btf_node)btf_device.wide", "btf_drv:btf_device+16/8:-w-\n" },
		{ "btf_make(result)->private->errors", "btf_make(result)+48->12/4:-w-\n" },
	};
	char *root __free(machine) = make_machine();

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_text(request_in(&(struct debug_search){ .root = root }, cases[i][0], true),
			    cases[i][1]);
}

TEST(where_btf_lacks_a_type_the_refusal_shows_the_cast)
{
	static const char * const cases[][2] = {
		{ "btf_first.wide", "as in '(struct TYPE)btf_first.wide'" },
		{ "btf_first", "as in '(TYPE)btf_first'" },
		{ "*btf_first", "as in '*(TYPE *)btf_first'" },
		{ "btf_drv:btf_device->wide", "as in 'btf_drv:(struct TYPE *)btf_device->wide'" },
		{ "btf_assembly(arg1)->wide", "as in '(struct TYPE *)btf_assembly(arg1)->wide'" },
		{ "btf_cloned(arg1)->wide", "has turned btf_cloned into btf_cloned.constprop.0" },
		{ "btf_twice(arg1)->wide", "there are 2 functions of that name" },
		{ "btf_not(arg1)->wide", "there is no function btf_not in " },
		{ "btf_drv:btf_make(result)->wide", "there is no function btf_make in " },
		{ "btf_gone:a.b", "needs DWARF, and no btf_gone.ko was found; there is no BTF" },
	};
	char *root __free(machine) = make_machine();

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_refused(request_in(&(struct debug_search){ .root = root }, cases[i][0],
					  true), cases[i][1]);
}

TEST(a_named_file_is_joined_by_the_running_kernel_only_for_that_kernel)
{
	char *root __free(machine) = make_machine();
	const char *path = "/proc/self/exe", *text = "btf_make(result)->wide";
	struct debug_search search = { .files = { &path, 1 }, .root = root };

	assert_refused(request_in(&search, text, true), "no function btf_make in /proc/self/exe");
	search.for_here = true;
	assert_text(request_in(&search, text, true), "btf_make(result)+16/8:-w-\n");
	path = "/no/such";
	assert_refused(request_in(&search, text, true), "cannot read /no/such");
}

TEST(a_big_endian_mask_counts_from_the_top)
{
	char *root __free(machine) = make_machine();
	char *path __free(free) = format("%s/big-endian", root);

	assert_text(request_from(path, "btf_nodes.flags", true), "btf_nodes+4/2&0x3e0:-w-\n");
}
