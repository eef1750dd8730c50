// SPDX-License-Identifier: GPL-2.0
/*
 * Making room for taller plots. KernelShark has no interface for that, so this uses
 * Qt directly:
 *
 *	QSplitter > KsTraceGraph (the pane) > QScrollArea > KsGLWidget (the canvas)
 *
 * If the window has another structure, nothing is changed and the plots do not
 * grow.
 */
#include <algorithm>

#include <QEvent>
#include <QOpenGLContext>
#include <QScrollArea>
#include <QSplitter>
#include <QTimer>

#include <KsPluginsGUI.hpp>

extern "C" {
#include "plugin.h"
}

namespace {

/* The pane's share of the window, until the user drags the splitter */
constexpr int PANE_PERCENT = 75;

class Resizer : public QObject {
public:
	Resizer(QSplitter *splitter, QWidget *pane, QScrollArea *area)
		: QObject(pane), _splitter(splitter), _pane(pane), _area(area)
	{
		_timer.setSingleShot(true);
		connect(&_timer, &QTimer::timeout, this, &Resizer::apply);
		connect(splitter, &QSplitter::splitterMoved, this, [this](int position) {
			_percent = 100 * position / std::max(_splitter->height(), 1);
		});
	}

	/* A widget must not be resized while it is painted, so defer it. The last request wins. */
	void ask(int height)
	{
		_height = height;
		_timer.start(0);
	}

private:
	/*
	 * Swallow resize events, at which the pane would limit itself to the height of
	 * plain plots.
	 */
	bool eventFilter(QObject *, QEvent *event) override
	{
		return event->type() == QEvent::Resize;
	}

	void apply()
	{
		if (!_area->widgetResizable()) {
			_pane->installEventFilter(this);
			_area->setWidgetResizable(true);
			/*
			 * A scroll bar that came and went would change the scale, and so the
			 * height.
			 */
			_area->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
		}
		_area->widget()->setMinimumHeight(_height);

		/* KernelShark restores the limit whenever the user chooses other plots. */
		if (_pane->maximumHeight() != QWIDGETSIZE_MAX || _splitter->height() != _whole) {
			_whole = _splitter->height();
			_pane->setMaximumHeight(QWIDGETSIZE_MAX);
			_splitter->setSizes({ _whole * _percent / 100,
					      _whole * (100 - _percent) / 100 });
		}
	}

	QSplitter *_splitter;
	QWidget *_pane;
	QScrollArea *_area;
	int _percent = PANE_PERCENT;
	int _whole = 0;
	int _height = 0;
	QTimer _timer;
};

void *window;
Resizer *resizer;

} /* namespace */

void *kshark_plugin_menu_initializer(void *main_window)
{
	window = main_window;
	for (QScrollArea *area : static_cast<QWidget *>(window)->findChildren<QScrollArea *>()) {
		QWidget *pane = area->parentWidget();
		auto *splitter = qobject_cast<QSplitter *>(pane->parentWidget());

		if (!resizer && splitter && splitter->count() == 2 &&
		    pane->inherits("KsTraceGraph") && area->widget() &&
		    area->widget()->inherits("KsGLWidget"))
			resizer = new Resizer(splitter, pane, area);
	}
	return nullptr;
}

bool window_is_painting(void)
{
	return QOpenGLContext::currentContext();
}

bool window_can_grow(void)
{
	return resizer;
}

void window_make_room(int height)
{
	resizer->ask(height);
}

/* Put marker A on a row. */
void window_select(const void *entry)
{
	if (window && entry)
		markEntryA(window, static_cast<const kshark_entry *>(entry));
}
