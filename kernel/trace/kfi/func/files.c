// SPDX-License-Identifier: GPL-2.0
/* The kfi folder of each instance: config and status */
#include <linux/math64.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/tracefs.h>

#include "../../trace.h"
#include "../config_file.h"
#include "../ftrace_hooks.h"
#include "instance.h"
#include "parse.h"
#include "sites.h"

/* A config that is being written. @sites is made for the first name in it. */
struct kfi_draft {
	struct kfi_parser	parser;
	struct kfi_sites	*sites;
};

static enum kfi_error check_name(struct kfi_parser *parser, const struct kfi_name *name)
{
	struct kfi_draft *draft = container_of(parser, struct kfi_draft, parser);

	if (!draft->sites)
		draft->sites = kfi_sites_new();
	return draft->sites ? kfi_sites_find(draft->sites, name, false) : KFI_ERR_NO_MEMORY;
}

static void config_print(struct trace_array *tr, struct seq_buf *out)
{
	guard(mutex)(&kfi_lock);
	kfi_config_print(kfi_instance_get(tr)->config, out);
}

static void *config_begin(struct trace_array *tr, bool amend)
{
	struct kfi_draft *draft __free(kfree) = kzalloc(sizeof(*draft), GFP_KERNEL);

	if (!draft)
		return NULL;

	if (amend) {
		guard(mutex)(&kfi_lock);
		draft->parser.config = kfi_config_copy(kfi_instance_get(tr)->config);
	} else {
		draft->parser.config = kfi_config_new();
	}
	draft->parser.check = check_name;
	return draft->parser.config ? no_free_ptr(draft) : NULL;
}

static enum kfi_error config_token(void *data, const struct kfi_token *token)
{
	struct kfi_draft *draft = data;

	return kfi_parse_token(&draft->parser, token);
}

static enum kfi_error config_commit(struct trace_array *tr, void *data)
{
	struct kfi_draft *draft = data;
	enum kfi_error err = kfi_parse_end(&draft->parser);

	if (err)
		return err;

	guard(mutex)(&kfi_lock);
	return kfi_instance_configure(kfi_instance_get(tr), &draft->parser.config);
}

static void config_free(void *data)
{
	struct kfi_draft *draft = data;

	kfi_config_free(draft->parser.config);
	kfi_sites_free(draft->sites);
	kfree(draft);
}

static void config_refused(struct trace_array *tr, unsigned int line, enum kfi_error err)
{
	struct kfi_instance *kfi;

	guard(mutex)(&kfi_lock);
	kfi = kfi_instance_get(tr);
	snprintf(kfi->error, sizeof(kfi->error), "line %u: %s", line, kfi_error_text(err));
}

static const struct kfi_config_ops config_ops = {
	.path		= "kfi/config",
	.print		= config_print,
	.begin		= config_begin,
	.token		= config_token,
	.commit		= config_commit,
	.free		= config_free,
	.refused	= config_refused,
};

static int config_open(struct inode *inode, struct file *file)
{
	return kfi_config_file_open(inode, file, &config_ops);
}

static const struct file_operations config_fops = {
	.open		= config_open,
	.read		= kfi_config_file_read,
	.write		= kfi_config_file_write,
	.llseek		= default_llseek,
	.release	= kfi_config_file_release,
};

static const char * const counter_names[KFI_NR_COUNTERS] = {
	[KFI_KEPT]		= "kept",
	[KFI_FILTERED_MINTIME]	= "filtered_mintime",
	[KFI_FILTERED_MAXTIME]	= "filtered_maxtime",
	[KFI_FILTERED_NOINTS]	= "filtered_noints",
	[KFI_FILTERED_ONLYINTS]	= "filtered_onlyints",
	[KFI_FILTERED_FUNCLIST]	= "filtered_funclist",
	[KFI_FILTERED_UNDER]	= "filtered_under",
	[KFI_FILTERED_DEPTH]	= "filtered_depth",
	[KFI_FILTERED_UID]	= "filtered_uid",
	[KFI_FILTERED_PID]	= "filtered_pid",
	[KFI_FILTERED_CPUMASK]	= "filtered_cpumask",
	[KFI_FILTERED_TRACEOFF]	= "filtered_traceoff",
	[KFI_TOO_DEEP]		= "too_deep",
	[KFI_LOST]		= "lost",
};

static const char *state_name(const struct kfi_instance *kfi, enum kfi_state state)
{
	if (!kfi->selected)
		return "idle";
	if (state == KFI_CLOSED)
		return "complete";
	return state == KFI_RUNNING ? "running" : "primed";
}

static void show_moment(struct seq_file *m, const char *what, const char *cause, u64 when)
{
	u32 ns;

	if (!cause) {
		seq_printf(m, "%s_by: none\n%s_at: none\n", what, what);
		return;
	}
	when = div_u64_rem(when, NSEC_PER_SEC, &ns);
	seq_printf(m, "%s_by: %s\n%s_at: %llu.%09u\n", what, cause, what, when, ns);
}

/* A misspelt module is no error, so show what is being waited for. */
static const char *first_waiting(const struct kfi_list *list, struct kfi_name *name)
{
	const struct kfi_list_entry *entry;

	kfi_list_for_each(entry, list) {
		if (!kfi_name_parse(entry->text, name) && kfi_name_is_waiting(name))
			return name->module;
	}
	return NULL;
}

static int status_show(struct seq_file *m, void *unused)
{
	struct kfi_instance *kfi;
	enum kfi_state state;
	struct kfi_name name;
	bool started;

	guard(mutex)(&kfi_lock);
	kfi = kfi_instance_get(m->private);
	state = atomic_read_acquire(&kfi->engine.state);
	started = state == KFI_RUNNING || (state == KFI_CLOSED && kfi->engine.started_at);

	seq_printf(m, "state: %s\nrun: %u\n", state_name(kfi, state), kfi->run);
	show_moment(m, "started", started ? "tracing_on" : NULL, kfi->engine.started_at);
	show_moment(m, "stopped", kfi->stopped_by, kfi->stopped_at);

	for (enum kfi_counter i = 0; i < KFI_NR_COUNTERS; i++) {
		u64 count = kfi_engine_count(&kfi->engine, i);

		if (i == KFI_LOST)
			count += kfi_instance_overwritten(kfi);
		seq_printf(m, "%s: %llu\n", counter_names[i], count);
	}

	seq_printf(m, "waiting_for: %s\n", first_waiting(&kfi->config->funclist, &name) ?:
		   first_waiting(&kfi->config->under, &name) ?: "none");
	seq_printf(m, "error: %s\n", kfi->error[0] ? kfi->error : "none");
	return 0;
}

static int status_open(struct inode *inode, struct file *file)
{
	struct trace_array *tr = inode->i_private;
	int ret = tracing_check_open_get_tr(tr);

	if (ret)
		return ret;

	ret = single_open(file, status_show, tr);
	if (ret)
		trace_array_put(tr);
	return ret;
}

static int status_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

static const struct file_operations status_fops = {
	.open		= status_open,
	.read		= seq_read,
	.llseek		= seq_lseek,
	.release	= status_release,
};

/* The files exist only if the instance does, so kfi_instance_get() cannot fail them. */
void kfi_create_files(struct trace_array *tr, struct dentry *parent)
{
	struct kfi_instance *kfi;
	struct dentry *dir;

	scoped_guard(mutex, &kfi_lock)
		kfi = kfi_instance_get(tr);

	dir = kfi ? tracefs_create_dir("kfi", parent) : NULL;
	if (!dir) {
		pr_warn("Could not create the tracefs folder 'kfi'\n");
		return;
	}

	trace_create_file("config", TRACE_MODE_WRITE, dir, tr, &config_fops);
	trace_create_file("status", TRACE_MODE_READ, dir, tr, &status_fops);
}
