// SPDX-License-Identifier: GPL-2.0
/*
 * Threads that sleep, use pipes, contend for locks, preempt one another and migrate, at
 * random. The seed fixes what each thread does, not how they interleave.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "prog.h"

#define WORKERS		6
#define DELAY_US_MAX	4000

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct worker {
	unsigned int	seed;
	int		module;
	int		request[2];
	int		reply[2];
};

static const char *module_path;
static unsigned int first_seed;
static int shared_module;
static cpu_set_t all_cpus;
static long rounds;

static unsigned int pick(struct worker *worker, unsigned int count)
{
	return rand_r(&worker->seed) % count;
}

static unsigned int pick_delay(struct worker *worker)
{
	return 1 + pick(worker, DELAY_US_MAX);
}

static int open_module(void)
{
	const int fd = open(module_path, O_WRONLY);

	if (fd < 0)
		err(1, "%s", module_path);
	return fd;
}

static void run_shape(int fd, const char *name, unsigned int a, unsigned int b)
{
	if (dprintf(fd, "%s %u %u", name, a, b) < 0)
		err(1, "the shape %s", name);
}

static void nap(struct worker *worker)
{
	usleep(pick_delay(worker));
}

static void compute(struct worker *worker)
{
	run_shape(worker->module, "busy", pick_delay(worker), 0);
}

/* A write holds the mutex of the file's position, which all threads share. */
static void contend(struct worker *worker)
{
	const char *name = pick(worker, 2) ? "busy" : "sleep";

	run_shape(shared_module, name, pick_delay(worker), 0);
}

static void plant_wait(struct worker *worker)
{
	static const char * const names[] = {
		"mutex_sleep", "mutex_spin", "relay", "work", "device",
	};
	const char *name = names[pick(worker, ARRAY_SIZE(names))];

	run_shape(worker->module, name, pick_delay(worker), 0);
}

static void be_preempted(struct worker *worker)
{
	const unsigned int us = pick_delay(worker);

	run_shape(worker->module, "preempted", us, pick_delay(worker));
}

/* Move to one CPU, or let the scheduler choose again. */
static void migrate(struct worker *worker)
{
	unsigned int place = pick(worker, 2 * CPU_COUNT(&all_cpus));
	cpu_set_t cpus = all_cpus;

	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &all_cpus) && !place--) {
			CPU_ZERO(&cpus);
			CPU_SET(cpu, &cpus);
			break;
		}
	}
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "sched_setaffinity");
}

/* Each worker has a thread that sleeps for as long as it is asked to, and then replies. */
static void *serve(void *data)
{
	const struct worker *worker = data;
	unsigned int us;

	while (read(worker->request[0], &us, sizeof(us)) > 0) {
		usleep(us);
		if (write(worker->reply[1], &us, sizeof(us)) < 0)
			err(1, "the reply");
	}
	return NULL;
}

static void ask_server(struct worker *worker)
{
	unsigned int us = pick_delay(worker);

	if (write(worker->request[1], &us, sizeof(us)) < 0 ||
	    read(worker->reply[0], &us, sizeof(us)) < 0)
		err(1, "the request");
}

static void *run_worker(void *started)
{
	static void (* const steps[])(struct worker *worker) = {
		nap, compute, contend, plant_wait, be_preempted, migrate, ask_server,
	};
	const int index = __atomic_fetch_add((int *)started, 1, __ATOMIC_RELAXED);
	struct worker worker = { .seed = first_seed * WORKERS + index, .module = open_module() };
	pthread_t server;

	if (pipe(worker.request) || pipe(worker.reply))
		err(1, "pipe");
	errno = pthread_create(&server, NULL, serve, &worker);
	if (errno)
		err(1, "the server");

	for (long round = 0; round < rounds; round++)
		steps[pick(&worker, ARRAY_SIZE(steps))](&worker);

	close(worker.request[1]);
	pthread_join(server, NULL);
	return NULL;
}

int main(int argc, char **argv)
{
	int started = 0;

	if (argc != 4)
		errx(2, "usage: kfi_load RUN_FILE_OF_KFI_TEST SEED ROUNDS");
	module_path = argv[1];
	first_seed = number(argv[2]);
	rounds = number(argv[3]);
	shared_module = open_module();
	if (sched_getaffinity(0, sizeof(all_cpus), &all_cpus))
		err(1, "sched_getaffinity");

	run_threads(WORKERS, run_worker, &started);
	return 0;
}
