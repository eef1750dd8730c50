// SPDX-License-Identifier: GPL-2.0
/* Finding tracefs, reading and writing its files, and explaining why that fails */
#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include "record/tracefs/tracefs.h"

#define TRACEFS	"/sys/kernel/tracing"

static bool is_locked_down(void)
{
	char *modes __free(free) = read_file("/sys/kernel/security/lockdown", SIZE_MAX, NULL);

	return modes && strstr(modes, "[confidentiality]");
}

/* Like strerror(), but it names the likely cause if permission was denied. */
const char *tracing_strerror(int error)
{
	if (error != EPERM && error != EACCES)
		return strerror(error);
	if (geteuid())
		return "permission denied; tracing needs root";
	if (is_locked_down())
		return "the kernel is in lockdown, which forbids tracing";
	return "not permitted, even to root; the kernel may be in lockdown, or this is a container";
}

static void find_tracefs(void)
{
	const char *path;

	/* With only debugfs mounted, this names a directory in it that newer kernels may lack. */
	if (tracefs_tracing_dir_is_mounted(false, &path) <= 0 ||
	    (access(path, F_OK) && errno == ENOENT)) {
		path = TRACEFS;
		if (access(path, F_OK))
			die("no " TRACEFS ": sysfs is not mounted, or the kernel has no tracing");
		if (mount("nodev", path, "tracefs", 0, NULL))
			die("tracefs is not mounted; as root, run: mount -t tracefs nodev %s",
			    path);
		say("mounted tracefs at %s", path);
	}

	/* Without this, libtracefs would search again and silently mount a second tracefs. */
	if (tracefs_set_tracing_dir((char *)path))
		die("out of memory");
}

/* Find tracefs, and return whether it has @file. This dies if tracefs is not writable. */
bool tracing_has(const char *file)
{
	int fd;

	/* Our messages say more than the library's. */
	tracefs_set_loglevel(TEP_LOG_NONE);
	find_tracefs();

	fd = tracefs_instance_file_open(NULL, file, O_RDWR | O_CLOEXEC);
	if (fd >= 0) {
		close(fd);
		return true;
	}
	if (errno != ENOENT)
		die("cannot use %s: %s", tracefs_tracing_dir(), tracing_strerror(errno));
	/* A kernel that boots in lockdown leaves tracefs empty. */
	if (is_locked_down())
		die("cannot use %s: %s", tracefs_tracing_dir(), tracing_strerror(EPERM));
	return false;
}

/**
 * tracing_require - die unless a tracer can be used
 * @tracer: the name of the tracer
 * @file: one of its files at the top level, which must be writable
 * @option: the Kconfig option that builds the tracer
 */
void tracing_require(const char *tracer, const char *file, const char *option)
{
	if (!tracing_has(file))
		die(NO_TRACER, tracer, option);
}

/**
 * tracing_lock - take a lock that keeps other recorders out
 * @directory: the directory of tracefs that serves as the lock. The caller must not
 *	open it again, since any close() would drop the record lock.
 *
 * The holder has both a flock() and an fcntl() record lock. Its guard process (see
 * undo.c) inherits only the flock(). A flock() without the record lock therefore
 * means that a guard is cleaning up, and this waits up to a minute for it.
 *
 * Return: the descriptor that holds the lock, or -1 if another recorder has it.
 */
int tracing_lock(const char *directory)
{
	int fd = tracefs_instance_file_open(NULL, directory, O_RDONLY | O_CLOEXEC);
	struct flock lock;

	if (fd < 0)
		die("cannot open %s: %s", directory, tracing_strerror(errno));

	for (int tries = 0; flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK; tries++) {
		lock = (struct flock){ .l_type = F_WRLCK };
		if (tries == 1200 || fcntl(fd, F_GETLK, &lock) || lock.l_type != F_UNLCK) {
			close(fd);
			return -1;
		}
		usleep(50000);
	}
	lock = (struct flock){ .l_type = F_RDLCK };
	fcntl(fd, F_SETLK, &lock);
	return fd;
}

/* Unlike tracefs_instance_file_read(), this distinguishes an empty file from a failure. */
char *tracing_try_read(struct tracefs_instance *instance, const char *file)
{
	char *path __free(free) = must_have(tracefs_instance_get_file(instance, file));

	return read_file(path, SIZE_MAX, NULL);
}

/* Unlike tracefs_instance_file_write(), this takes any bytes. @flags is O_TRUNC or O_APPEND. */
bool tracing_try_write(struct tracefs_instance *instance, const char *file, int flags,
		       const void *data, size_t size)
{
	char *path __free(free) = must_have(tracefs_instance_get_file(instance, file));

	return write_file(path, flags, data, size);
}

char *tracing_read(struct tracefs_instance *instance, const char *file)
{
	char *text = tracing_try_read(instance, file);

	if (!text)
		die("cannot read %s: %s", file, tracing_strerror(errno));
	return text;
}

/* Whether the first line of @file is @value */
bool tracing_is(struct tracefs_instance *instance, const char *file, const char *value)
{
	char *text __free(free) = tracing_read(instance, file);

	*strchrnul(text, '\n') = '\0';
	return !strcmp(text, value);
}

void tracing_set(struct tracefs_instance *instance, const char *file, const char *value)
{
	if (!tracing_try_write(instance, file, O_TRUNC, value, strlen(value)))
		die("cannot write '%s' to %s: %s", value, file, tracing_strerror(errno));
}

/* Whether @key has @value in the text of a status file, whose lines are "key: value" */
bool status_is(const char *status, const char *key, const char *value)
{
	char *found __free(free) = value_of(status, key);

	return found && !strcmp(found, value);
}
