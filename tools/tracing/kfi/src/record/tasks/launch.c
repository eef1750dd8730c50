// SPDX-License-Identifier: GPL-2.0
/*
 * Starting a command so that its trace begins with its execve().
 *
 * The pid filters need the command's process to exist before the recording
 * begins, and everything that the process does from then on is traced. So the
 * child prepares all that it can, and then stops itself with SIGSTOP. Waiting
 * on a pipe would put the end of a read() in the trace.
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

#include "record/tasks/tasks.h"

/**
 * struct gate - shared memory, by which parent and child talk without a system call
 * @open: the command may run. SIGCONT does not prove that, since a shell sends it too.
 * @error: the errno of a failed execve()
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
	char *search __free(free) = must_have(strdup(getenv("PATH") ?: "/bin:/usr/bin"));
	int error = ENOENT;

	if (strchr(name, '/'))
		return can_run(name) ? format("%s", name) : NULL;

	for (char *rest = search, *directory; *name && (directory = strsep(&rest, ":"));) {
		char *path = format("%s/%s", *directory ? directory : ".", name);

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
	/* If the recorder dies, wake up and exit, so that no stopped process is left. */
	prctl(PR_SET_PDEATHSIG, SIGCONT);

	/*
	 * The kill goes through syscall() too, so that no page fault or symbol
	 * lookup is left to happen before the execve().
	 */
	while (!gate->open) {
		if (getppid() != parent)
			_exit(EXIT_FAILURE);
		syscall(SYS_kill, getpid(), SIGSTOP);
	}
	syscall(SYS_execve, path, command, environ);
	gate->error = errno;
	_exit(EXIT_FAILURE);
}

/*
 * Fork the command's process, with the signal mask @mask, and wait until it has
 * stopped. Until its execve(), it has a copy of every descriptor that is open
 * now.
 */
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

/* Let the command run. */
void launch_release(const struct launch *launch)
{
	launch->gate->open = true;
	kill(launch->pid, SIGCONT);
}

/* After the process has exited, returns the errno of its execve(), or 0 if that succeeded. */
int launch_error(const struct launch *launch)
{
	return launch->gate->error;
}

/* Whether the command has exited. Its status is left for waitpid(). */
bool launch_has_exited(const struct launch *launch)
{
	siginfo_t info = {};

	return !waitid(P_PID, launch->pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid;
}
