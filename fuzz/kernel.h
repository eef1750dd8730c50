/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the kernel's parsers need to build as a program, beyond Linux's own
 * tools/include. scripts/fuzz puts this in front of each of their files, and
 * makes the headers that it stands for empty.
 */
#ifndef KFI_FUZZ_KERNEL_H
#define KFI_FUZZ_KERNEL_H

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include <asm/byteorder.h>
#include <linux/export.h>
#include <linux/kconfig.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/string.h>

#define EXPORT_SYMBOL_IF_KUNIT(symbol)
#define MODULE_DESCRIPTION(text)
#define MODULE_LICENSE(text)

#define CONFIG_KFI_PRUNE	1
#define CONFIG_KFI_VALUES	1
#define CONFIG_KFI_ARGS		1

#define KSYM_NAME_LEN		512
#define MODULE_NAME_LEN		56
#define PID_MAX_LIMIT		(4 * 1024 * 1024)
#define U16_MAX			UINT16_MAX
#define U32_MAX			UINT32_MAX
#define U64_MAX			UINT64_MAX
#define S64_MAX			INT64_MAX
#define IS_ALIGNED(value, to)	(!((value) % (to)))

#define check_add_overflow		__builtin_add_overflow
#define check_mul_overflow		__builtin_mul_overflow
#define div_u64(dividend, divisor)	((dividend) / (divisor))
#define struct_size(p, member, count)	(sizeof(*(p)) + sizeof(*(p)->member) * (count))

#define kmalloc(size, gfp)		malloc(size)
#define kvmalloc(size, gfp)		malloc(size)
#define kzalloc(size, gfp)		calloc(1, size)
#define kvrealloc(old, size, gfp)	realloc(old, size)
#define kstrdup(text, gfp)		strdup(text)
#define kmemdup(from, size, gfp)	memdup(from, size)
#define kasprintf(gfp, ...)		new_text(__VA_ARGS__)
#define kfree(memory)			free((void *)(memory))
#define kvfree(memory)			free(memory)
#define copy_from_user(to, from, size)	(size)

#define __free(how)	__attribute__((__cleanup__(free_##how)))
#define return_ptr(variable)	return take_pointer(&(variable))
#define DEFINE_FREE(how, type, action)				\
	static inline void free_##how(void *variable)		\
	{							\
		type _T = *(type *)variable;			\
		action;						\
	}

DEFINE_FREE(kfree, void *, free(_T))
DEFINE_FREE(kvfree, void *, free(_T))

#define loff_t	long long

typedef struct {
	u32 val;
} kuid_t;

#define INVALID_UID		((kuid_t){ U32_MAX })
#define make_kuid(ns, uid)	((kuid_t){ uid })
#define from_kuid(ns, uid)	((uid).val)
#define uid_valid(uid)		((uid).val != U32_MAX)

/* The parsers see the declarations of the config file, and use none. */
struct file;
struct inode;
struct file_operations { };

/* fs/nls/nls_base.c is built for its UTF-16 decoder. Its list of tables is not used. */
#define CONFIG_NLS_DEFAULT			""
#define THIS_MODULE				NULL
#define DEFINE_SPINLOCK(lock)			int lock
#define spin_lock(lock)				((void)(lock))
#define spin_unlock(lock)			((void)(lock))
#define try_module_get(module)			false
#define module_put(module)			abort()
#define try_then_request_module(found, ...)	(found)

/* No file and no process is ever found. */
struct path {
	void *dentry;
};

#define path_get(path)		abort()
#define path_put(path)		abort()
#define find_get_pid(pid)	NULL
#define get_pid(pid)		((void)(pid))
#define put_pid(pid)		((void)(pid))

struct seq_buf {
	char	*buffer;
	size_t	size;
	size_t	len;
};

#define DECLARE_SEQ_BUF(name, room)	\
	char name##_text[room]; struct seq_buf name = { name##_text, room }
#define seq_buf_init(out, text, room)	(*(out) = (struct seq_buf){ text, room })
#define seq_buf_puts(out, text)		seq_buf_printf(out, "%s", text)
#define seq_buf_putc(out, c)		seq_buf_printf(out, "%c", c)

static inline bool seq_buf_has_overflowed(const struct seq_buf *out)
{
	return out->len > out->size;
}

/* kernel.c */
__printf(2, 3) void seq_buf_printf(struct seq_buf *out, const char *format, ...);
__printf(1, 2) char *new_text(const char *format, ...);
void *take_pointer(void *variable);
u64 div_u64_rem(u64 dividend, u32 divisor, u32 *remainder);
size_t list_count_nodes(const struct list_head *head);
int match_string(const char * const *array, size_t count, const char *text);
size_t str_has_prefix(const char *text, const char *prefix);
void string_lower(char *to, const char *from);
ssize_t copy_text(char *to, const char *from, size_t size);
void append_text(char *to, const char *from, size_t size);

#undef strscpy
#define strscpy(to, from, ...)	copy_text(to, from, (sizeof(to), ##__VA_ARGS__))
#define strlcat			append_text
#define strstarts		str_has_prefix

/* Linux's lib/glob.c and lib/kstrtox.c */
bool glob_match(const char *pattern, const char *text);
int kstrtoull(const char *text, unsigned int base, unsigned long long *value);
int kstrtoll(const char *text, unsigned int base, long long *value);

/* glibc has the names of the errors that user space sees. */
#define errname(error)	strerrorname_np(error)

#define kstrtou64(text, base, value)	kstrtoull(text, base, (unsigned long long *)(value))
#define kstrtol(text, base, value)	kstrtoll(text, base, (long long *)(value))
#define kstrtoul			kstrtou64

#endif
