// SPDX-License-Identifier: GPL-2.0
/* Finding tracefs, using its files, and saying in words why that fails */
#include <errno.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "record/tracing.h"
#include "util/file.h"

#define TRACEFS	"/sys/kernel/tracing"

static bool is_locked_down(void)
{
	char *modes __free(free) = read_file("/sys/kernel/security/lockdown", SIZE_MAX, NULL);

	return modes && strstr(modes, "[confidentiality]");
}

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

	/* With only debugfs mounted, this is the folder there. */
	if (tracefs_tracing_dir_is_mounted(false, &path) <= 0) {
		if (access(TRACEFS, F_OK))
			die("no " TRACEFS ": sysfs is not mounted, or the kernel has no tracing");
		if (tracefs_tracing_dir_is_mounted(true, &path) < 0)
			die("tracefs is not mounted; as root, run: mount -t tracefs nodev %s",
			    TRACEFS);
		say("mounted tracefs at %s", path);
	}

	/* Left to look for itself, the library would mount another, without a word. */
	if (tracefs_set_tracing_dir((char *)path))
		die("out of memory");
}

/* Whether the top level has @file. It dies if tracefs cannot be written. */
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
 * @tracer: its name
 * @file: a file that it has at the top level, and that will be written
 * @option: the Kconfig option that builds it
 */
void tracing_require(const char *tracer, const char *file, const char *option)
{
	if (!tracing_has(file))
		die("this kernel has no %s tracer; it needs the KFI patches and %s=y", tracer,
		    option);
}

/**
 * tracing_lock - become the one recorder that uses something
 * @directory: stands for it; we must not open it for anything else
 *
 * A guard inherits the flock(), but not the record lock. So a guard that is
 * cleaning up after its recorder is waited for, up to a minute.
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

/* Unlike the library's function, this tells an empty file from a failure. */
char *tracing_try_read(struct tracefs_instance *instance, const char *file)
{
	char *path __free(free) = must_have(tracefs_instance_get_file(instance, file));

	return read_file(path, SIZE_MAX, NULL);
}

/* Unlike the library's function, this takes any bytes. @flags is O_TRUNC or O_APPEND. */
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

/* Whether a file of one line reads @value */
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
