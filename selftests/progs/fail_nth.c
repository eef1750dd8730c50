// SPDX-License-Identifier: GPL-2.0
/*
 * Do one thing in tracefs with the Nth allocation that the kernel makes for it
 * failing. This prints "spared" if there were fewer, and otherwise whether the
 * kernel "refused" or "coped".
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "prog.h"

static int countdown;

static void begin(const char *nth)
{
	countdown = open("/proc/thread-self/fail-nth", O_RDWR);
	if (countdown < 0 || write(countdown, nth, strlen(nth)) < 0)
		err(1, "fail-nth");
}

static void end(bool done)
{
	char left[16] = "";

	if (pread(countdown, left, sizeof(left) - 1, 0) < 0 || write(countdown, "0", 1) < 0)
		err(1, "fail-nth");
	if (left[0] != '0' && !done)
		errx(1, "it failed though no allocation did");
	puts(left[0] != '0' ? "spared" : done ? "coped" : "refused");
}

static void write_with(int flags, char **args)
{
	bool done;
	int fd;

	begin(args[0]);
	fd = open(args[1], O_WRONLY | flags);
	done = fd >= 0 && write(fd, args[2], strlen(args[2])) >= 0;
	close(fd);
	end(done);
}

static void do_write(char **args)
{
	write_with(O_TRUNC, args);
}

static void do_append(char **args)
{
	write_with(O_APPEND, args);
}

static void do_read(char **args)
{
	static char text[1 << 16];
	ssize_t got;
	int fd;

	begin(args[0]);
	fd = open(args[1], O_RDONLY);
	do {
		got = read(fd, text, sizeof(text));
	} while (got > 0);
	close(fd);
	end(!got);
}

static void do_mkdir(char **args)
{
	begin(args[0]);
	end(!mkdir(args[1], 0700));
}

static void do_insmod(char **args)
{
	int fd = open(args[1], O_RDONLY);

	begin(args[0]);
	end(!syscall(SYS_finit_module, fd, "", 0));
}

int main(int argc, char **argv)
{
	static const struct action actions[] = {
		{ "write", "N FILE TEXT", 3, 3, do_write },
		{ "append", "N FILE TEXT", 3, 3, do_append },
		{ "read", "N FILE", 2, 2, do_read },
		{ "mkdir", "N DIR", 2, 2, do_mkdir },
		{ "insmod", "N FILE", 2, 2, do_insmod },
		{ }
	};

	return run_action(actions, argc, argv);
}
