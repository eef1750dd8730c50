// SPDX-License-Identifier: GPL-2.0
/* The prototype of a function, and that of a system call, which BTF does not have */
#include <linux/init.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <trace/syscall.h>

#include "../text/text.h"
#include "types.h"

bool kfi_types_ready __read_mostly;

/* A copy of the kernel's list of system calls, which is init data */
static const struct syscall_metadata * const *syscalls;
static size_t nr_syscalls;

/**
 * kfi_prototype_of - look up a function as the compiler has declared it
 * @types: those of the function's module, or of the kernel
 * @symbol: its name. A clone is not found, and must not be: its arguments may differ.
 * @prototype: the result, which may say that nothing is known
 *
 * BTF tells functions apart only by name. The caller must rule out that two have this one.
 */
void kfi_prototype_of(const struct kfi_types *types, const char *symbol,
		      struct kfi_prototype *prototype)
{
	*prototype = (struct kfi_prototype){ KFI_NO_SIGNATURE };
	kfi_types_read(types, symbol, prototype);
}

/* The metadata has only the spelling of a type. */
static u8 type_of_text(const char *text)
{
	static const char * const ints[] = { "int", "pid_t", "clockid_t", "key_t", "mqd_t" };
	static const char * const uints[] = { "unsigned", "unsigned int", "u32", "uid_t", "gid_t" };

	if (strchr(text, '*'))
		return KFI_TYPE_POINTER;

	text += str_has_prefix(text, "const ");
	if (match_string(ints, ARRAY_SIZE(ints), text) >= 0)
		return KFI_TYPE_INT;
	if (match_string(uints, ARRAY_SIZE(uints), text) >= 0)
		return KFI_TYPE_UNSIGNED | sizeof(int);
	return KFI_TYPE_UNKNOWN;
}

/* The prototype of the system call that @symbol is an entry point of. Any context will do. */
void kfi_prototype_of_syscall(const char *symbol, struct kfi_prototype *prototype)
{
	*prototype = (struct kfi_prototype){
		.signature.result = KFI_TYPE_LONG,
		.signature.nr_args = KFI_NR_ARGS,
		.signature.is_syscall = true,
	};

	/* A 32-bit machine passes a 64-bit argument in two words, and not always the next two. */
	if (!IS_ENABLED(CONFIG_64BIT) || !strstarts(symbol, KFI_SYSCALL_PREFIX))
		return;

	for (size_t i = 0; i < READ_ONCE(nr_syscalls); i++) {
		const struct syscall_metadata *call = syscalls[i];

		if (strcmp(call->name, symbol + strlen(KFI_SYSCALL_PREFIX)))
			continue;

		prototype->signature.nr_args = call->nb_args;
		for (int arg = 0; arg < call->nb_args; arg++) {
			prototype->signature.args[arg] = type_of_text(call->types[arg]);
			prototype->names[arg] = call->args[arg];
		}
		return;
	}
}

extern struct syscall_metadata *__start_syscalls_metadata[], *__stop_syscalls_metadata[];

static int __init kfi_types_init(void)
{
#ifdef CONFIG_FTRACE_SYSCALLS
	const size_t count = __stop_syscalls_metadata - __start_syscalls_metadata;

	syscalls = kmemdup_array(__start_syscalls_metadata, count, sizeof(*syscalls), GFP_KERNEL);
	WRITE_ONCE(nr_syscalls, syscalls ? count : 0);
#endif
	WRITE_ONCE(kfi_types_ready, true);
	return 0;
}
early_initcall(kfi_types_init);
