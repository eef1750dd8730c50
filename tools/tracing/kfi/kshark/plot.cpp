// SPDX-License-Identifier: GPL-2.0
/*
 * Adding a scene to a plot as one of KernelShark's shapes.
 *
 * KernelShark's plots are two lines of text high, which leaves no room for a call
 * stack. But it passes all plots to the plugin, from the top down, before it draws
 * any. So each plot can be moved down by the height that the scenes above it have
 * added.
 */
#include <cstdlib>
#include <limits>
#include <memory>

#include <KsPlugins.hpp>

extern "C" {
#include "paint.h"
#include "plugin.h"
}

namespace {

/* Between the base line of a plot and its calls, and below the last plot */
constexpr int GAP = 4;
constexpr int MARGIN = 30;

using Scene = std::unique_ptr<scene, decltype(&scene_free)>;

/* KernelShark deletes all shapes before each frame, so a count of 0 marks a new frame. */
int live_shapes;
int added_height;

class SceneShape : public KsPlot::PlotObject {
public:
	SceneShape(Scene chosen, const layout &place) : _scene(std::move(chosen)), _layout(place)
	{
		live_shapes++;
	}

	~SceneShape() override
	{
		if (!--live_shapes)
			added_height = 0;
	}

	/* A double click goes to the shape that is nearest. */
	double distance(int x, int y) const override
	{
		const span *call = layout_call_at(&_layout, _scene.get(), x, y);

		_clicked = call ? call->entry : nullptr;
		return call ? 0 : std::numeric_limits<double>::max();
	}

private:
	void _draw(const KsPlot::Color &, float) const override
	{
		paint_scene(_scene.get(), &_layout);
	}

	void _doubleClick() const override
	{
		window_select(_clicked);
	}

	Scene _scene;
	layout _layout;
	mutable const void *_clicked = nullptr;
};

/* A plot's label does not move with its base line, so it has to be set up again. */
struct LabelledGraph : KsPlot::Graph {
	static void move_down(KsPlot::Graph *graph, int pixels, int stream_id)
	{
		KsPlot::Color colour(255, 255, 255);
		const KsPlot::ColorTable streams = KsPlot::streamColorTable();

		if (streams.size() > 1)
			colour = KsPlot::getColor(&streams, stream_id);
		graph->setBase(graph->base() + pixels);
		graph->setLabelAppearance(paint_label_font(), colour,
					  graph->*&LabelledGraph::_labelSize,
					  graph->*&LabelledGraph::_hMargin);
	}
};

/* KernelShark would index past the end of its font for a byte that is not ASCII. */
void escape_label(KsPlot::Graph *graph, int stream_id, int pid)
{
	char *task = kshark_comm_from_pid(stream_id, pid);

	if (task)
		graph->setLabelText(label_of_bytes(task, TEXT_MAX).text +
				    ("-" + std::to_string(pid)));
	free(task);
}

void place_scene(layout *place, KsPlot::Graph *graph, int stream_id)
{
	if (window_can_grow() && plugin_has_every_stream() && paint_label_font()) {
		added_height += place->flag_rows[FLAG_KINDS];
		LabelledGraph::move_down(graph, added_height, stream_id);
		added_height += place->call_rows[ROWS];
		place->calls_top = graph->base() + GAP;
		window_make_room(place->calls_top + place->call_rows[ROWS] + MARGIN);
	} else {
		layout_squeeze(place, graph->height());
		place->calls_top = graph->base() - graph->height();
	}
	place->flags_top = graph->base() - graph->height() - place->flag_rows[FLAG_KINDS];
}

} /* namespace */

void plot_draw(kshark_cpp_argv *c_argv, int stream_id, int id, int action)
{
	KsCppArgV *argv = KS_ARGV_TO_CPP(c_argv);
	KsPlot::Graph *graph = argv->_graph;
	const bool is_cpu = action & KSHARK_CPU_DRAW;
	layout place = {};

	if (!graph || graph->size() <= 0 || !window_is_painting())
		return;

	place.left = graph->bin(0)._base.x();
	place.width = graph->size();
	Scene chosen(kfi_plugin_scene(stream_id, { is_cpu, id, argv->_histo->min,
						   argv->_histo->bin_size, place.width, nullptr }),
		     scene_free);
	if (!chosen)
		return;

	if (!is_cpu)
		escape_label(graph, stream_id, id);
	layout_rows(&place, chosen.get());
	place_scene(&place, graph, stream_id);
	argv->_shapes->push_front(new SceneShape(std::move(chosen), place));
}
