// SPDX-License-Identifier: GPL-2.0
/* What the tests of the kfi tracer need of a program */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "prog.h"

/* Its number for 32-bit programs, on x86 and on arm */
#define NANOSLEEP_32	162
#define NAP_NS		1000000

static long awake;

static void *sleep_for_good(void *unused)
{
	if (!__atomic_sub_fetch(&awake, 1, __ATOMIC_RELAXED) &&
	    write(STDOUT_FILENO, "ready\n", 6) < 0)
		err(1, "write");
	pause();
	return unused;
}

static void sleepers(char **args)
{
	awake = number(args[0]);
	run_threads(awake, sleep_for_good, NULL);
}

#if defined(__x86_64__)
/* This interrupt is the 32-bit ABI, whoever raises it. */
static void nap32(__attribute__((__unused__)) char **args)
{
	int *time = mmap(NULL, 2 * sizeof(*time), PROT_READ | PROT_WRITE,
			     MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	long ret = NANOSLEEP_32;

	if (time == MAP_FAILED)
		err(1, "mmap");
	time[1] = NAP_NS;
	asm volatile("int $0x80" : "+a"(ret) : "b"(time), "c"(0)
		     : "r8", "r9", "r10", "r11", "memory");
	if (ret)
		errx(1, "nanosleep gave %ld", ret);
}
#elif defined(__aarch64__)
#define LOAD_ADDRESS 0x10000

/* There is no 32-bit compiler at hand, so the program is made here. */
static void nap32(char **args)
{
	const struct {
		Elf32_Ehdr	head;
		Elf32_Phdr	load;
		Elf32_Word	text[8];
	} program = {
		.head = {
			.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB,
				     EV_CURRENT },
			.e_type = ET_EXEC, .e_machine = EM_ARM, .e_version = EV_CURRENT,
			.e_entry = LOAD_ADDRESS + sizeof(Elf32_Ehdr) + sizeof(Elf32_Phdr),
			.e_phoff = sizeof(Elf32_Ehdr), .e_flags = EF_ARM_EABI_VER5,
			.e_ehsize = sizeof(Elf32_Ehdr), .e_phentsize = sizeof(Elf32_Phdr),
			.e_phnum = 1,
		},
		.load = {
			.p_type = PT_LOAD, .p_vaddr = LOAD_ADDRESS, .p_filesz = sizeof(program),
			.p_memsz = sizeof(program), .p_flags = PF_R | PF_X, .p_align = LOAD_ADDRESS,
		},
		.text = {
			0xe28f0010,			/* adr	r0, time */
			0xe3a01000,			/* mov	r1, #0 */
			0xe3a07000 | NANOSLEEP_32,	/* mov	r7, #nanosleep */
			0xef000000,			/* svc	0 */
			0xe3a07001,			/* mov	r7, #exit */
			0xef000000,			/* svc	0 */
			0, NAP_NS,			/* time */
		},
	};
	int fd = memfd_create("nap32", MFD_CLOEXEC);

	if (fd >= 0 && write(fd, &program, sizeof(program)) > 0)
		fexecve(fd, args - 1, environ);
	err(1, "the 32-bit program");
}
#else
static void nap32(__attribute__((__unused__)) char **args)
{
	if (syscall(NANOSLEEP_32, (int []){ 0, NAP_NS }, NULL))
		err(1, "nanosleep");
}
#endif

int main(int argc, char **argv)
{
	static const struct action actions[] = {
		{ "sleepers",	"THREADS",	1, 1, sleepers },
		{ "nap32",	"",		0, 0, nap32 },
		{ }
	};

	return run_action(actions, argc, argv);
}
