// SPDX-License-Identifier: GPL-2.0
/*
 * The control of the overhead benchmark: a user of fgraph that hooks every
 * function and does nothing. It is built in, since fgraph is not exported.
 *
 *	echo 1 > /sys/module/kfi/parameters/test_empty_hooks
 */
#include <linux/ftrace.h>
#include <linux/moduleparam.h>

static notrace int empty_entry(struct ftrace_graph_ent *trace, struct fgraph_ops *gops)
{
	return 1;
}

static notrace void empty_return(struct ftrace_graph_ret *trace, struct fgraph_ops *gops)
{
}

static struct fgraph_ops empty_ops = {
	.entryfunc	= empty_entry,
	.retfunc	= empty_return,
	.ops.flags	= FTRACE_OPS_GRAPH_STUB,
};

static bool is_on;

/* The lock of the parameters serializes this. */
static int set_empty_hooks(const char *text, const struct kernel_param *param)
{
	bool wanted;
	int ret = kstrtobool(text, &wanted);

	if (ret || wanted == is_on)
		return ret;
	if (system_state < SYSTEM_RUNNING)
		return -EBUSY;

	if (wanted)
		ret = register_ftrace_graph(&empty_ops);
	else
		unregister_ftrace_graph(&empty_ops);
	if (!ret)
		is_on = wanted;
	return ret;
}

static const struct kernel_param_ops empty_hooks_ops = {
	.set = set_empty_hooks,
	.get = param_get_bool,
};

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "kfi."
module_param_cb(test_empty_hooks, &empty_hooks_ops, &is_on, 0600);
