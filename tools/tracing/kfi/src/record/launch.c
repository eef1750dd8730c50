// SPDX-License-Identifier: GPL-2.0
/*
 * Starting a command so that its trace begins with its execve().
 *
 * The pid filters need the process before the recording begins, and whatever
 * it does from then on is in the trace. So it does all that it can beforehand,
 * and waits stopped: to wait on a pipe would leave the end of a read().
 */
#include <errno.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/launch.h"

/**
 * struct gate - what the two processes tell each other, with no system call
 * @open: the command may run. A SIGCONT can also come from the shell.
 * @error: why it could not
 */
struct gate {
	atomic_bool	open;
	atomic_int	error;
};

static bool can_run(const char *path)
{
	struct stat file;

	if (stat(path, &file) || access(path, X_OK))
		return false;
	errno = EACCES;
	return S_ISREG(file.st_mode);
}

/* Returns the file that execvp() would run, to free; or NULL, with the reason in errno. */
char *find_program(const char *name)
{
	char *folders __free(free) = must_have(strdup(getenv("PATH") ?: "/bin:/usr/bin"));
	int error = ENOENT;

	if (strchr(name, '/'))
		return can_run(name) ? format("%s", name) : NULL;

	for (char *rest = folders, *folder; *name && (folder = strsep(&rest, ":"));) {
		char *path = format("%s/%s", *folder ? folder : ".", name);

		if (can_run(path))
			return path;
		if (errno == EACCES)
			error = EACCES;
		free(path);
	}
	errno = error;
	return NULL;
}

static __noreturn void wait_and_execute(struct gate *gate, pid_t parent, const char *path,
					char **command)
{
	prctl(PR_SET_NAME, basename(path));
	/* However the recorder ends, no stopped process is left. */
	prctl(PR_SET_PDEATHSIG, SIGCONT);

	/* Both through syscall(), so that the second has no page to fault in or symbol to bind */
	while (!gate->open) {
		if (getppid() != parent)
			_exit(EXIT_FAILURE);
		syscall(SYS_kill, getpid(), SIGSTOP);
	}
	syscall(SYS_execve, path, command, environ);
	gate->error = errno;
	_exit(EXIT_FAILURE);
}

/* @mask is the command's blocked signals. It shares our descriptors until it runs. */
void launch_hold(struct launch *launch, char **command, const sigset_t *mask)
{
	char *path __free(free) = find_program(command[0]);
	pid_t parent = getpid();
	int status;

	if (!path)
		die("cannot run %s: %m", command[0]);

	launch->name = command[0];
	launch->gate = mmap(NULL, sizeof(*launch->gate), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (launch->gate == MAP_FAILED)
		die("out of memory");

	launch->pid = fork();
	if (launch->pid < 0)
		die("cannot start a process: %m");
	if (!launch->pid) {
		sigprocmask(SIG_SETMASK, mask, NULL);
		wait_and_execute(launch->gate, parent, path, command);
	}
	if (waitpid(launch->pid, &status, WUNTRACED) < 0 || !WIFSTOPPED(status))
		die("cannot run %s: its process was killed", command[0]);
}

void launch_release(const struct launch *launch)
{
	launch->gate->open = true;
	kill(launch->pid, SIGCONT);
}

/* Once the process has ended: why it never became the command, or 0 */
int launch_error(const struct launch *launch)
{
	return launch->gate->error;
}
