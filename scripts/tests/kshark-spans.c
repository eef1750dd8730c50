// SPDX-License-Identifier: GPL-2.0
/*
 * Load a file and the plugin as KernelShark does, and print what the plugin would draw on
 * each plot: a line for each box, with the columns of print_row().
 *
 * The plots show the whole trace, or WIDTH pixels of STEP each from FROM. The task HIDE is
 * filtered out. With WAITS set, the row of the waits is printed too.
 * The file is loaded twice, as after a change of an advanced filter.
 */
#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <libkshark.h>
#include <libkshark-tepdata.h>

#include "plugin.h"

#define FINE_WIDTH	100000000

static const char * const wait_names[] = { [WAIT_ASLEEP] = "asleep", [WAIT_RUNNABLE] = "runnable" };

static typeof(kfi_plugin_scene) *choose;
static typeof(kfi_plugin_free_scene) *release;

static void print_row(const char *plot, const char *name, const struct row *row)
{
	for (const struct box *box = row->boxes; box < row->boxes + row->count; box++) {
		const struct span *span = box->span;
		const struct kshark_entry *entry = span->entry;

		printf("%s\t%s\t%s\t%" PRId64 "\t%" PRId64 "\t%" PRIu64 "\t%" PRId64
		       "\t%d\t%d\t%zu\t%s\t%s\n", plot, name, span->text ?: wait_names[span->wait],
		       span->start, span->end, span->duration, entry->ts, box->left, box->right,
		       box->count, span->unfinished ? "unfinished" : "-", span->values ?: "");
	}
}

static void print_plot(int stream, struct view view, const char *plot)
{
	struct scene *scene = choose(stream, view);
	char name[16];

	if (!scene)
		errx(1, "stream %d has no plugin", stream);
	for (int depth = 0; depth < DEPTHS; depth++) {
		snprintf(name, sizeof(name), "%d", depth);
		print_row(plot, name, &scene->calls[depth]);
	}
	if (getenv("WAITS"))
		print_row(plot, "wait", &scene->waits);
	print_row(plot, "mark", &scene->flags[FLAG_MARK]);
	print_row(plot, "watch", &scene->flags[FLAG_WATCH]);
	release(scene);
}

static void print_stream(struct kshark_context *context, int stream, struct view view)
{
	int *pids = NULL;
	ssize_t count = kshark_get_task_pids(context, stream, &pids);
	char plot[16];

	for (ssize_t i = 0; i < count; i++) {
		char *task = kshark_comm_from_pid(stream, pids[i]);

		view.id = pids[i];
		print_plot(stream, view, task);
		free(task);
	}
	free(pids);

	view.is_cpu = true;
	for (view.id = 0; view.id < context->stream[stream]->n_cpus; view.id++) {
		snprintf(plot, sizeof(plot), "CPU %d", view.id);
		print_plot(stream, view, plot);
	}
}

static void add_plugin(struct kshark_context *context, const char *path)
{
	struct kshark_plugin_list *plugin = kshark_register_plugin(context, "kfi", path);

	if (!plugin || !plugin->process_interface)
		errx(1, "cannot load %s", path);
	choose = dlsym(plugin->handle, "kfi_plugin_scene");
	release = dlsym(plugin->handle, "kfi_plugin_free_scene");
	for (int i = 0; i < context->n_streams; i++) {
		kshark_register_plugin_to_stream(context->stream[i], plugin->process_interface,
						 true);
		kshark_handle_all_dpis(context->stream[i], KSHARK_PLUGIN_INIT);
	}
}

int main(int argc, char **argv)
{
	struct kshark_context *context = NULL;
	struct kshark_entry **rows = NULL;
	struct view view = { .width = FINE_WIDTH };
	const char *hide = getenv("HIDE");
	ssize_t count;

	if ((argc != 3 && argc != 6) || !kshark_instance(&context))
		errx(2, "usage: [HIDE=PID] [WAITS=1] kshark-spans PLUGIN FILE [FROM STEP WIDTH]");
	if (kshark_open(context, argv[2]) || kshark_tep_init_all_buffers(context, 0) < 0)
		errx(1, "cannot open %s", argv[2]);
	add_plugin(context, argv[1]);

	context->filter_mask = KS_GRAPH_VIEW_FILTER_MASK | KS_EVENT_VIEW_FILTER_MASK;
	if (hide)
		kshark_filter_add_id(context, 0, KS_HIDE_TASK_FILTER, (int)strtol(hide, NULL, 10));
	kshark_load_all_entries(context, &rows);
	rows = NULL;
	count = kshark_load_all_entries(context, &rows);
	if (count <= 0)
		errx(1, "cannot load %s", argv[2]);

	view.from = rows[0]->ts;
	view.step = (rows[count - 1]->ts - view.from) / FINE_WIDTH + 1;
	if (argc == 6) {
		view.from = strtoll(argv[3], NULL, 10);
		view.step = strtoll(argv[4], NULL, 10);
		view.width = (int)strtol(argv[5], NULL, 10);
	}
	for (int i = 0; i < context->n_streams; i++)
		print_stream(context, i, view);
	kshark_free(context);
	return 0;
}
