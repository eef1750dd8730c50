// SPDX-License-Identifier: GPL-2.0
/* ksym_tracer's part of a recording */
#include "record/recorder.h"

static bool is_wanted(const struct record_request *request)
{
	return request->watches.count;
}

static void prepare(struct recorder *recorder)
{
	watch_setup_prepare(&recorder->watches, &recorder->request->watches,
			    &recorder->request->debug_files);
}

static void configure(struct recorder *recorder)
{
	watch_setup_configure(&recorder->watches, recorder->instance.handle);
}

static void account(struct recorder *recorder, struct losses *losses)
{
	losses->refused +=
		watch_setup_check(&recorder->watches, follows_some_tasks(recorder->request));
}

const struct backend watches_backend = {
	.tracer = "ksym_tracer",
	.events = "ksym:access",
	.reader = "kfi report",
	.advice = "try a larger --buffer-size, or record less",
	.is_wanted = is_wanted,
	.prepare = prepare,
	.configure = configure,
	.account = account,
};
