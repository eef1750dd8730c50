/* SPDX-License-Identifier: GPL-2.0 */
/* What the rest of the kernel tells the kfi tracer. See Documentation/trace/kfi.rst. */
#ifndef _LINUX_KFI_H
#define _LINUX_KFI_H

#include <linux/jump_label.h>
#include <linux/types.h>

#ifdef CONFIG_KFI_FUNCTION
void kfi_to_userspace(void);
void kfi_pid_changing(void);
#else
static inline void kfi_to_userspace(void) { }
static inline void kfi_pid_changing(void) { }
#endif

#ifdef CONFIG_KFI_FUNCTION /* waits */
struct task_struct;

DECLARE_STATIC_KEY_FALSE(kfi_waits_key);

void __kfi_interrupt_enter(void (*action)(void));
void __kfi_interrupt_exit(void);
bool __kfi_spin_begin(const struct task_struct *owner);
void __kfi_spin_end(void);

/* A hard interrupt, or the @action of a softirq, begins. The preempt count must show which. */
static __always_inline void kfi_interrupt_enter(void (*action)(void))
{
	if (static_branch_unlikely(&kfi_waits_key))
		__kfi_interrupt_enter(action);
}

static __always_inline void kfi_interrupt_exit(void)
{
	if (static_branch_unlikely(&kfi_waits_key))
		__kfi_interrupt_exit();
}

static __always_inline void kfi_spin_end(const bool *has_begun)
{
	if (unlikely(*has_begun))
		__kfi_spin_end();
}

/*
 * Until the end of the scope, the task spins on a lock that @owner holds. @owner may
 * be NULL. It is evaluated only while the tracer is in use, and must be safe to read.
 */
#define kfi_spin_scope(owner)							\
	const bool __kfi_spin __cleanup(kfi_spin_end) __maybe_unused =		\
		static_branch_unlikely(&kfi_waits_key) && __kfi_spin_begin(owner)
#else
static __always_inline void kfi_interrupt_enter(void (*action)(void)) { }
static __always_inline void kfi_interrupt_exit(void) { }

#define kfi_spin_scope(owner)	((void)sizeof(owner))
#endif /* waits */

#ifdef CONFIG_KFI_PRUNE
void __kfi_tick(void);

static __always_inline void kfi_tick(void)
{
	if (static_branch_unlikely(&kfi_waits_key))
		__kfi_tick();
}
#else
static __always_inline void kfi_tick(void) { }
#endif

#ifdef CONFIG_KFI_INLINE_CLOCK
void kfi_clock_changed(void);
#else
static inline void kfi_clock_changed(void) { }
#endif

#ifdef CONFIG_KFI_BOOT
void kfi_start_boot_runs(bool last_chance);
#else
static inline void kfi_start_boot_runs(bool last_chance) { }
#endif

#endif /* _LINUX_KFI_H */
