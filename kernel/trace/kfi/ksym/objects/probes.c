// SPDX-License-Identifier: GPL-2.0
/*
 * The kprobes on the function that has a watch's objects, and on that of "until". Their
 * handlers run in any context, with preemption off.
 */
#include <linux/kasan.h>

#include "objects.h"

/* How many calls of a function whose result is watched can be open; further ones are missed. */
#define OPEN_CALLS	(256 + 4 * num_possible_cpus())

static unsigned long argument(struct pt_regs *regs, unsigned int number)
{
	return regs_get_kernel_argument(regs, number - 1);
}

static bool passes(const struct ksym_when *when, struct pt_regs *regs)
{
	const unsigned int bits = when->len * BITS_PER_BYTE;

	return !when->arg ||
	       ksym_passes(&when->test, argument(regs, when->arg) & GENMASK_ULL(bits - 1, 0), bits);
}

/* @regs are those at the first instruction of a function. */
static void describe_call(const struct ksym_watch *watch, struct pt_regs *regs, bool may_be_logged,
			  struct ksym_cause *cause)
{
	cause->ip = kfi_call_site(regs);
	cause->nr_frames = 0;
	if (may_be_logged && watch->request.options.stack)
		cause->nr_frames = ksym_unwind(regs, instruction_pointer(regs), cause->frames,
					       ARRAY_SIZE(cause->frames));
}

/* Spare a busy function the unwinding of its stack if the watch will not take its object. */
static void describe_offer(const struct ksym_watch *watch, struct pt_regs *regs,
			   struct ksym_cause *cause)
{
	const struct ksym_view view = { .state = atomic64_read(&watch->object.state) };

	cause->fails_test = !passes(&watch->request.options.when, regs);
	describe_call(watch, regs, !cause->fails_test && ksym_phase_of(&view) != KSYM_LIVE, cause);
}

static int given(struct kprobe *probe, struct pt_regs *regs)
{
	struct ksym_watch *watch = container_of(probe, struct ksym_watch, object.probe.kp);
	struct ksym_cause cause;

	describe_offer(watch, regs, &cause);
	ksym_object_offer(watch, argument(regs, watch->request.path.arg), &cause);
	return 0;
}

/* Returns NULL if the probe has been unregistered while the call was open. */
static struct ksym_watch *watch_of(struct kretprobe_instance *call)
{
#ifdef CONFIG_KRETPROBES
	struct kretprobe *probe = get_kretprobe(call);

	if (probe)
		return container_of(probe, struct ksym_watch, object.probe);
#endif
	return NULL;
}

/* The stack is taken here, since at the return it may begin in the trampoline of fgraph. */
static int entered(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct ksym_watch *watch = watch_of(call);

	if (!watch)
		return 1;
	describe_offer(watch, regs, (struct ksym_cause *)call->data);
	return 0;
}

static int returned(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct ksym_watch *watch = watch_of(call);

	if (watch)
		ksym_object_offer(watch, regs_return_value(regs), (struct ksym_cause *)call->data);
	return 0;
}

/* The function may be given the first pointer, or the last one. */
static int given_back(struct kprobe *probe, struct pt_regs *regs)
{
	struct ksym_watch *watch = container_of(probe, struct ksym_watch, object.until);
	const struct ksym_request *request = &watch->request;
	const void *pointer = (const void *)argument(regs, request->options.until_arg);
	const unsigned long object = (unsigned long)kasan_reset_tag(pointer);
	const unsigned long offset = request->path.offsets[request->path.nr_pointers - 1];
	struct ksym_cause cause;
	struct ksym_view view;

	if (ksym_object_get(&watch->object, &view) && ksym_phase_of(&view) == KSYM_LIVE &&
	    (object == view.place.root || object + offset == view.place.address)) {
		describe_call(watch, regs, true, &cause);
		ksym_object_end(watch, &view, KSYM_GIVEN_BACK, &cause);
	}
	return 0;
}

static enum kfi_error error_of(int ret)
{
	if (ret == -ENOMEM)
		return KFI_ERR_NO_MEMORY;
	return ret ? KFI_ERR_KPROBE_FAILED : KFI_OK;
}

static enum kfi_error add_until(struct ksym_watch *watch)
{
	struct kprobe *probe = &watch->object.until;

	if (!watch->request.options.until_arg)
		return KFI_OK;

	*probe = (struct kprobe){
		.addr = (kprobe_opcode_t *)watch->request.options.until.address,
		.pre_handler = given_back,
	};
	return error_of(register_kprobe(probe));
}

static void remove_until(struct ksym_watch *watch)
{
	if (watch->request.options.until_arg)
		unregister_kprobe(&watch->object.until);
}

static enum kfi_error add_source(struct ksym_watch *watch)
{
	struct kretprobe *probe = &watch->object.probe;

	*probe = (struct kretprobe){ .kp.addr = (kprobe_opcode_t *)watch->range.start };

	switch (watch->request.path.source) {
	case KSYM_FROM_ARG:
		probe->kp.pre_handler = given;
		return error_of(register_kprobe(&probe->kp));
	case KSYM_FROM_RESULT:
		probe->entry_handler = entered;
		probe->handler = returned;
		probe->data_size = sizeof(struct ksym_cause);
		probe->maxactive = OPEN_CALLS;
		return error_of(register_kretprobe(probe));
	default:
		ksym_object_follow(watch, NULL);
		return KFI_OK;
	}
}

static void remove_source(struct ksym_watch *watch)
{
	if (watch->request.path.source == KSYM_FROM_ARG)
		unregister_kprobe(&watch->object.probe.kp);
	else if (watch->request.path.source == KSYM_FROM_RESULT)
		unregister_kretprobe(&watch->object.probe);
}

bool ksym_objects_are_cut_off(const struct ksym_watch *watch)
{
	const struct ksym_request *request = &watch->request;

	if (ksym_request_has_function(request) && kfi_kprobe_lacks_ftrace(watch->range.start))
		return true;
	return request->options.until_arg &&
	       kfi_kprobe_lacks_ftrace(request->options.until.address);
}

/* @watch holds its registers. The hooks that end an object go in first, so that none is missed. */
enum kfi_error ksym_objects_attach(struct ksym_watch *watch)
{
	enum kfi_error err;

	if (!ksym_request_moves(&watch->request))
		return KFI_OK;
	if (ksym_objects_are_cut_off(watch))
		return KFI_ERR_FTRACE_OFF;

	err = ksym_frees_attach(watch);
	if (err)
		return err;

	err = add_until(watch);
	if (!err) {
		WRITE_ONCE(watch->object.is_attached, true);
		err = add_source(watch);
		if (!err)
			return KFI_OK;
		WRITE_ONCE(watch->object.is_attached, false);
		remove_until(watch);
	}
	ksym_frees_detach(watch);
	return err;
}

/* When this returns, @watch has no object, and no handler is using it. */
void ksym_objects_detach(struct ksym_watch *watch)
{
	struct ksym_object *object = &watch->object;

	if (!object->is_attached)
		return;

	WRITE_ONCE(object->is_attached, false);
	remove_source(watch);
	remove_until(watch);
	ksym_frees_detach(watch);

	atomic64_andnot(BIT(KSYM_PHASE_BITS) - 1, &object->state);
	object->resolved = 0;
	memset(object->links, 0, sizeof(object->links));
}
