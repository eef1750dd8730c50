// SPDX-License-Identifier: GPL-2.0
/* Writing a tracer's config with readable errors, and restoring the earlier config */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"

/* Returns the bytes of the user's file, which is standard input if it is called "-". */
char *config_load(const char *path, size_t *size)
{
	char *text = strcmp(path, "-") ? read_file(path, CONFIG_SIZE_MAX, size) :
					 read_fd(STDIN_FILENO, CONFIG_SIZE_MAX, size);

	if (!text)
		config_unreadable(path);
	return text;
}

/* Die because the user's config file could not be read, for the reason in errno. */
void config_unreadable(const char *path)
{
	if (errno == EFBIG)
		die("%s is larger than the %lu KiB that a config can have", path,
		    CONFIG_SIZE_MAX / 1024);
	die("cannot read %s: %m", path);
}

/* Returns NULL if the kernel accepted the text, or an error message that the caller frees. */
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
		/* The config takes effect in close(), so its result is in the status file. */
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
		/* It may name a module that is gone. Fall back to the default config. */
		tracing_try_write(config->instance, config->file, O_TRUNC, "", 0);
	}
	free(config->saved);
	return !error;
}

static bool restore(void *config)
{
	return config_restore(config);
}

/* Save the present config, and push the undo step that restores it. */
void config_save(struct config *config)
{
	config->saved = tracing_read(config->instance, config->file);
	undo_push(restore, config);
}

/*
 * Replace the config, or die. @text may be in any encoding that the kernel
 * accepts. Errors are shown as lines of the user's file @origin, unless that is
 * NULL.
 */
void config_replace(const struct config *config, const char *origin, const void *text, size_t size)
{
	char *error = try_write(config, origin, O_TRUNC, text, size);

	if (error)
		die("%s", error);
}

/* Add statements to the config, or die. */
void config_amend(const struct config *config, const char *text)
{
	char *error = try_write(config, NULL, O_APPEND, text, strlen(text));

	if (error)
		die("%s", error);
}
