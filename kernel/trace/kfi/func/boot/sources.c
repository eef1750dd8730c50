// SPDX-License-Identifier: GPL-2.0
/*
 * Which runs the boot asks for, and when they can begin. The top level takes its
 * config from the first that has one: the command line, bootconfig, the built-in file.
 */
#include <linux/bootconfig.h>
#include <linux/kfi.h>
#include <linux/slab.h>
#include <linux/trace.h>
#include <linux/trace_clock.h>

#include "boot.h"

/* Enough reads to see a 32 kHz clock move on a fast CPU */
#define CLOCK_READS 20000

static char *command_line __initdata;

static int __init kfi_setup(char *text)
{
	command_line = text;
	return 1;
}
__setup("kfi=", kfi_setup);

/* Until a timer is set up, sched_clock() is jiffies, and those stand still. */
static bool __init clock_runs(void)
{
	u64 first = trace_clock_local();

	for (int i = 0; i < CLOCK_READS; i++) {
		if (trace_clock_local() != first)
			return true;
	}
	return false;
}

static struct xbc_node * __init subkey(struct xbc_node *node, const char *key)
{
	return IS_ENABLED(CONFIG_BOOT_CONFIG) && node ? xbc_node_find_subkey(node, key) : NULL;
}

static struct xbc_node * __init ftrace_node(void)
{
	return IS_ENABLED(CONFIG_BOOT_CONFIG) ? xbc_find_node("ftrace") : NULL;
}

/* In bootconfig a comma makes an array. Each of its values becomes a line. */
static void __init start_from_node(struct trace_array *tr, struct xbc_node *node)
{
	char *text __free(kfree) = kzalloc(XBC_DATA_MAX + 1, GFP_KERNEL);
	struct kfi_boot_run run = { .tr = tr, .source = "bootconfig", .text = text, .node = node };
	struct xbc_node *item;
	const char *value;

	if (!text) {
		pr_err("kfi: bootconfig: %s\n", kfi_error_text(KFI_ERR_NO_MEMORY));
		return;
	}

	xbc_node_for_each_array_value(node, "kfi", item, value)
		run.len += scnprintf(text + run.len, XBC_DATA_MAX + 1 - run.len, "%s\n", value);
	kfi_start_boot_run(&run);
}

static void __init start_top_level(struct xbc_node *ftrace)
{
	struct kfi_boot_run run = { .tr = top_trace_array(), .node = ftrace };

	if (command_line) {
		run.source = "command line";
		run.text = command_line;
		run.len = strlen(command_line);
		kfi_start_boot_run(&run);
	} else if (subkey(ftrace, "kfi")) {
		start_from_node(run.tr, ftrace);
	} else if (CONFIG_KFI_STATIC_CONF[0]) {
		run.source = CONFIG_KFI_STATIC_CONF;
		run.text = kfi_static_conf;
		run.len = kfi_static_conf_end - kfi_static_conf;
		kfi_start_boot_run(&run);
	}
}

/* Make the instances now. trace_boot.c finds them later, and sets up the rest. */
static void __init start_instances(struct xbc_node *instances)
{
	struct xbc_node *node;

	xbc_node_for_each_subkey(instances, node) {
		const char *name = xbc_node_get_data(node);
		struct trace_array *tr;

		if (!subkey(node, "kfi"))
			continue;

		tr = trace_array_get_by_name(name, NULL);
		if (!tr) {
			pr_err("kfi: bootconfig: cannot make instance %s\n", name);
			continue;
		}
		start_from_node(tr, node);
		trace_array_put(tr);
	}
}

/**
 * kfi_start_boot_runs - start the boot's runs, if the clock allows it by now
 * @last_chance: start them whatever the clock does
 */
void __init kfi_start_boot_runs(bool last_chance)
{
	static bool done __initdata;
	struct xbc_node *ftrace = ftrace_node();

	if (done || !(command_line || ftrace || CONFIG_KFI_STATIC_CONF[0]))
		return;
	if (!last_chance && !clock_runs())
		return;
	done = true;

	if (!top_trace_array() || (command_line && !strcasecmp(command_line, "off")))
		return;

	start_top_level(ftrace);
	if (subkey(ftrace, "instance"))
		start_instances(subkey(ftrace, "instance"));
}

/* trace_boot.c has just set the function filters of bootconfig, and notifies nobody. */
static int __init kfi_follow_bootconfig(void)
{
	if (ftrace_node())
		kfi_ftrace_settings_changed(NULL);
	return 0;
}
postcore_initcall(kfi_follow_bootconfig);
