/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KFI_FUNC_EVENT_H
#define _KFI_FUNC_EVENT_H

struct kfi_call_entry;
struct kfi_engine;
struct kfi_instance;

/* Interrupts off and the guard taken; @irq_flags is what they were before. */
void kfi_fire_event(struct kfi_engine *engine, const struct kfi_call_entry *call,
		    unsigned long irq_flags);

/* This needs kfi_lock. */
void kfi_event_follow_config(struct kfi_instance *kfi);

void kfi_event_detach(struct kfi_instance *kfi);

#endif /* _KFI_FUNC_EVENT_H */
