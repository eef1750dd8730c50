// SPDX-License-Identifier: GPL-2.0
/* Sets the watches of ksym_watch= on the command line, and starts recording them */
#define pr_fmt(fmt) "ksym_tracer: " fmt

#include <linux/init.h>
#include <linux/trace_events.h>
#include <asm/setup.h>

#include "../ftrace_hooks.h"
#include "tracer.h"

#define PARAMETER "ksym_watch"

/* The value of each use of the parameter, with a NUL after it */
static char values[COMMAND_LINE_SIZE] __initdata;
static size_t values_len __initdata;
static struct kfi_lexer lexer __initdata;
static bool watching __initdata;

static int __init add_value(char *value)
{
	ssize_t len = strscpy(values + values_len, value, sizeof(values) - values_len);

	if (len < 0)
		pr_err(PARAMETER "=%s is ignored: there are too many\n", value);
	else
		values_len += len + 1;
	return 1;
}
__setup(PARAMETER "=", add_value);

/* If this is true, ftrace keeps its clock, since a change would erase the boot's records. */
bool __init ksym_has_boot_watch(void)
{
	return watching;
}

static bool __init set_watch(const char *value)
{
	enum kfi_error err;

	memset(&lexer, 0, sizeof(lexer));
	err = kfi_lexer_feed(&lexer, value, strlen(value)) ?:
	      ksym_change_watches(top_trace_array(), &lexer);
	if (err) {
		kfi_error_log_at(top_trace_array(), PARAMETER, &lexer, err);
		pr_err(PARAMETER "=%s is ignored: %s\n", value, kfi_error_text(err));
	}
	kfi_lexer_free(&lexer);
	return !err;
}

static bool __init is_recorded(void)
{
	guard(mutex)(&ksym_lock);
	return ksym_watches.in_use;
}

/* Select the tracer. If another tracer has been asked for, enable the event instead. */
static int __init record(void)
{
	struct trace_array *tr = top_trace_array();
	int ret;

	if (!watching || is_recorded())
		return 0;

	if (tr->current_trace == &nop_trace)
		ret = tracing_set_tracer(tr, KSYM_TRACER_NAME);
	else
		ret = trace_array_set_clr_event(tr, "ksym", "access", true);
	if (ret)
		pr_err("the watches of the boot are not recorded: error %d\n", ret);
	return 0;
}

/* Check again later, since another boot tracer may have replaced this one meanwhile. */
postcore_initcall(record);
late_initcall(record);

void __init ksym_set_boot_watches(void)
{
	for (const char *value = values; value < values + values_len; value += strlen(value) + 1) {
		if (*value && set_watch(value))
			watching = true;
	}
	record();
}
