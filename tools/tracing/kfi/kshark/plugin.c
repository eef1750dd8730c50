// SPDX-License-Identifier: GPL-2.0
/*
 * The KernelShark plugin. KernelShark calls each instance of a trace a stream.
 *
 *	records.c -> timeline.c -> scene.c -> paint.c
 *
 * The first two run as the file is loaded, and the others for each plot of each
 * frame. plot.cpp and window.cpp fit the result into KernelShark's C++.
 */
#include <stdio.h>
#include <stdlib.h>

#include <libkshark.h>
#include <libkshark-tepdata.h>

#include "plugin.h"
#include "records.h"

/**
 * struct instance - a stream that has the plugin
 * @next: the next in the list of all instances
 * @stream: KernelShark's stream
 * @reader: reads its records, and holds the timeline
 * @first_cpu: the CPU of the first record that was read, or -1
 * @first_offset: the offset of that record in the file
 * @out_of_memory: memory has run out
 */
struct instance {
	struct instance			*next;
	struct kshark_data_stream	*stream;
	struct reader			reader;
	int				first_cpu;
	unsigned long long		first_offset;
	bool				out_of_memory;
};

static struct instance *instances;

static struct instance **link_to(int stream_id)
{
	struct instance **link = &instances;

	while (*link && (*link)->stream->stream_id != stream_id)
		link = &(*link)->next;
	return link;
}

static void take_record(struct kshark_data_stream *stream, void *data, struct kshark_entry *entry)
{
	struct instance *instance = *link_to(stream->stream_id);
	struct tep_record *record = data;

	if (!instance)
		return;

	/*
	 * KernelShark reloads a file without notice, after freeing the old entries. So
	 * start afresh when the first record comes again.
	 */
	if (instance->first_cpu < 0 ||
	    (record->cpu == instance->first_cpu && record->offset == instance->first_offset)) {
		timeline_clear(&instance->reader.timeline);
		instance->first_cpu = record->cpu;
		instance->first_offset = record->offset;
		instance->out_of_memory = false;
	}

	if (!instance->out_of_memory && !reader_take(&instance->reader, record, entry)) {
		fputs("kfi plugin: out of memory; not all calls are drawn\n", stderr);
		instance->out_of_memory = true;
	}
}

static bool is_filtered_out(const void *entry)
{
	const int shown = KS_GRAPH_VIEW_FILTER_MASK | KS_EVENT_VIEW_FILTER_MASK;

	return (((const struct kshark_entry *)entry)->visible & shown) != shown;
}

struct scene *kfi_plugin_scene(int stream_id, struct view view)
{
	struct instance *instance = *link_to(stream_id);
	int64_t offset = 0;

	if (!instance)
		return NULL;

	/* The user can shift a stream in time after it is loaded. */
	if (instance->stream->calib && instance->stream->calib_array)
		instance->stream->calib(&offset, instance->stream->calib_array);
	view.from -= offset;
	view.is_hidden = is_filtered_out;

	if (!timeline_finish(&instance->reader.timeline))
		fputs("kfi plugin: out of memory; not all waits are drawn\n", stderr);
	return scene_choose(&instance->reader.timeline, &view);
}

void kfi_plugin_free_scene(struct scene *scene)
{
	scene_free(scene);
}

bool plugin_has_every_stream(void)
{
	struct kshark_context *context = NULL;
	int count = 0;

	for (const struct instance *instance = instances; instance; instance = instance->next)
		count++;
	return kshark_instance(&context) && context->n_streams == count;
}

/* Accept a stream with no calls too, since its plots must move down when those above them grow. */
int kshark_data_plugin_initializer(struct kshark_data_stream *stream)
{
	struct instance *instance;

	if (!kshark_is_tep(stream) || *link_to(stream->stream_id))
		return 0;
	instance = calloc(1, sizeof(*instance));
	if (!instance)
		return 0;

	instance->stream = stream;
	instance->first_cpu = -1;
	instance->next = instances;
	instances = instance;

	reader_open(&instance->reader, kshark_get_tep(stream));
	for (size_t i = 0; i < instance->reader.source_count; i++)
		kshark_register_event_handler(stream, instance->reader.sources[i].id, take_record);
	kshark_register_draw_handler(stream, plot_draw);
	return 1;
}

int kshark_data_plugin_deinitializer(struct kshark_data_stream *stream)
{
	struct instance **link = link_to(stream->stream_id), *instance = *link;

	if (!instance)
		return 0;

	kshark_unregister_draw_handler(stream, plot_draw);
	for (size_t i = 0; i < instance->reader.source_count; i++)
		kshark_unregister_event_handler(stream, instance->reader.sources[i].id,
						take_record);
	*link = instance->next;
	reader_close(&instance->reader);
	free(instance);
	return 1;
}
