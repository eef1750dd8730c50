/* SPDX-License-Identifier: GPL-2.0 */
/* Reading memory that may have been unmapped, and that may be watched. Any context. */
#ifndef _KFI_KSYM_MEMORY_H
#define _KFI_KSYM_MEMORY_H

#include <linux/irqflags.h>
#include <linux/uaccess.h>
#ifdef CONFIG_X86
#include <asm/debugreg.h>
#endif

/* Read 1, 2, 4 or 8 bytes, where watchpoints are off. On a fault this gives 0 and false. */
static __always_inline bool ksym_fetch(unsigned long address, unsigned long len, u64 *result)
{
	const void *from = (const void *)address;
	union { u8 b; u16 h; u32 w; u64 d; } value;

	pagefault_disable();
	if (len == sizeof(u32)) {
		__get_kernel_nofault(&value.w, from, u32, fault);
		value.d = value.w;
	} else if (len == sizeof(u64)) {
		__get_kernel_nofault(&value.d, from, u64, fault);
	} else if (len == sizeof(u16)) {
		__get_kernel_nofault(&value.h, from, u16, fault);
		value.d = value.h;
	} else {
		__get_kernel_nofault(&value.b, from, u8, fault);
		value.d = value.b;
	}
	pagefault_enable();
	*result = value.d;
	return true;

fault:
	pagefault_enable();
	*result = 0;
	return false;
}

/* The same anywhere else. No watch sees this read. */
static inline bool ksym_peek(unsigned long address, unsigned long len, u64 *result)
{
	unsigned long saved;
	bool done;

	guard(irqsave)();
#ifdef CONFIG_X86
	saved = local_db_save();
	done = ksym_fetch(address, len, result);
	local_db_restore(saved);
#else
	saved = read_sysreg(daif);
	write_sysreg(saved | PSR_D_BIT, daif);
	done = ksym_fetch(address, len, result);
	write_sysreg(saved, daif);
#endif
	return done;
}

#endif /* _KFI_KSYM_MEMORY_H */
