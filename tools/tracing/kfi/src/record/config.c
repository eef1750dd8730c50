// SPDX-License-Identifier: GPL-2.0
/* Writing a tracer's config, and putting back the one that was there */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "record/config.h"
#include "record/error_log.h"
#include "record/undo.h"
#include "util/file.h"
#include "util/text.h"

/* Returns the bytes of the user's file, which is standard input if it is called "-". */
char *config_load(const char *path, size_t *size)
{
	char *text = strcmp(path, "-") ? read_file(path, CONFIG_SIZE_MAX, size) :
					 read_fd(STDIN_FILENO, CONFIG_SIZE_MAX, size);

	if (!text)
		config_unreadable(path);
	return text;
}

/* errno has the reason. */
void config_unreadable(const char *path)
{
	if (errno == EFBIG)
		die("%s is larger than the %lu KiB that a config can have", path,
		    CONFIG_SIZE_MAX / 1024);
	die("cannot read %s: %m", path);
}

/* Returns NULL, or a message to free. */
static char *try_write(const struct config *config, const char *origin, int flags,
		       const void *text, size_t size)
{
	char *before __free(free) = tracing_try_read(config->instance, "error_log");
	char *after __free(free) = NULL;
	char *reason __free(free) = NULL;
	char *explained;

	if (tracing_try_write(config->instance, config->file, flags, text, size)) {
		char *status __free(free) = NULL;

		if (!config->status)
			return NULL;
		/* The config takes effect in close(), which cannot return an error. */
		status = tracing_try_read(config->instance, config->status);
		reason = status ? value_of(status, "error") : NULL;
		if (reason && !strcmp(reason, "none"))
			return NULL;
	} else {
		reason = format("%s", tracing_strerror(errno));
	}

	after = tracing_try_read(config->instance, "error_log");
	explained = error_log_explain(before ?: "", after ?: "", config->file, origin);
	return explained ?: format("%s: %s", origin ?: config->file, reason ?: "no status");
}

/* Write the saved text, and free it. Returns false, having said why, if it could not. */
bool config_restore(struct config *config)
{
	char *error __free(free) = NULL;

	error = try_write(config, NULL, O_TRUNC, config->saved, strlen(config->saved));
	if (error) {
		say("cannot put the earlier %s back: %s", config->file, error);
		/* It may name a module that has gone. The defaults are better than ours. */
		tracing_try_write(config->instance, config->file, O_TRUNC, "", 0);
	}
	free(config->saved);
	return !error;
}

static bool restore(void *config)
{
	return config_restore(config);
}

/* An undo step puts it back. */
void config_save(struct config *config)
{
	config->saved = tracing_read(config->instance, config->file);
	undo_push(restore, config);
}

/* @text is in any encoding that the kernel takes, and errors are shown as lines of @origin. */
void config_replace(const struct config *config, const char *origin, const void *text, size_t size)
{
	char *error = try_write(config, origin, O_TRUNC, text, size);

	if (error)
		die("%s", error);
}

void config_amend(const struct config *config, const char *text)
{
	char *error = try_write(config, NULL, O_APPEND, text, strlen(text));

	if (error)
		die("%s", error);
}
