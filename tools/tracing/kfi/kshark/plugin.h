/* SPDX-License-Identifier: GPL-2.0 */
/* The interface between the plugin's C and C++ files, and what the plugin exports */
#ifndef KFI_KSHARK_PLUGIN_H
#define KFI_KSHARK_PLUGIN_H

#include "model/model.h"

#define __exported	__attribute__((__visibility__("default")))

struct kshark_cpp_argv;
struct kshark_data_stream;

/* KernelShark looks these symbols up. */
__exported int kshark_data_plugin_initializer(struct kshark_data_stream *stream);
__exported int kshark_data_plugin_deinitializer(struct kshark_data_stream *stream);
__exported void *kshark_plugin_menu_initializer(void *main_window);

/* Returns what a plot of a stream shows, or NULL. A test can call this without a display. */
__exported struct scene *kfi_plugin_scene(int stream_id, struct view view);
__exported void kfi_plugin_free_scene(struct scene *scene);

bool plugin_has_every_stream(void);

/* plot.cpp */
void plot_draw(struct kshark_cpp_argv *argv, int stream_id, int id, int action);

/* window.cpp */
bool window_is_painting(void);
bool window_can_grow(void);
void window_make_room(int height);
void window_select(const void *entry);

#endif
