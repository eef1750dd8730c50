// SPDX-License-Identifier: GPL-2.0
/* The message and the errno of each error, and adding an error to error_log */
#include <kunit/visibility.h>

#include "../../trace.h"
#include "errors.h"
#include "lexer.h"

static const char * const kfi_error_texts[KFI_NR_ERRORS] = {
	[KFI_OK] = "No error",
	[KFI_ERR_NO_MEMORY] = "Out of memory",
	[KFI_ERR_FAULT] = "The text could not be read from the writer's memory",
	[KFI_ERR_KILLED] = "The writer was killed before it closed the file",
	[KFI_ERR_TOO_BIG] = "The config is larger than 256 KiB",
	[KFI_ERR_BINARY] = "Control character; a config is plain text",
	[KFI_ERR_LONG_WORD] = "Word is longer than 1024 bytes",
	[KFI_ERR_OPEN_QUOTE] = "No closing quote on this line",
	[KFI_ERR_STRAY_QUOTE] = "Quotes must go around a whole word",
	[KFI_ERR_NEED_NUMBER] = "Expected a whole decimal number",
	[KFI_ERR_NEED_TIME] = "Expected a time, such as 500 (microseconds), 2ms or 1.5s",
	[KFI_ERR_BAD_UNIT] = "Unknown unit of time; use ns, us, ms or s",
	[KFI_ERR_LOOSE_UNIT] = "A unit follows its number with no blank, as in 2ms",
	[KFI_ERR_LOOSE_NUMBER] = "Extra number; a comma or a blank ends a number",
	[KFI_ERR_TOO_FINE] = "A time cannot be finer than a nanosecond",
	[KFI_ERR_RANGE] = "Number is too large",
	[KFI_ERR_BAD_NAME] = "Expected a function: NAME, MODULE:NAME, a glob or 0xADDRESS",
	[KFI_ERR_NO_FUNC] = "No such function; it may be inlined, or need MODULE: before it",
	[KFI_ERR_NO_MODULE_FUNC] = "The module has no traceable function of this name",
	[KFI_ERR_NO_MATCH] = "No traceable function matches this glob",
	[KFI_ERR_NOTRACE] = "This symbol cannot be traced: it is notrace, init code or data",
	[KFI_ERR_BAD_ADDRESS] = "No traceable function starts at this address in this kernel",
	[KFI_ERR_MANY_GLOBS] = "More than 256 globs in the config",
	[KFI_ERR_STATEMENT] =
		"Unknown statement; expected begin, trigger, filter, option, logentries, autorepeat, freeze or end",
	[KFI_ERR_RESERVED] = "This statement is not supported by this version of kfi",
	[KFI_ERR_WATCH] =
		"kfi has no watch; use the stack tracer (CONFIG_STACK_TRACER, stack_trace)",
	[KFI_ERR_MANY_BLOCKS] = "More than 64 begin ... end blocks",
	[KFI_ERR_NO_END] = "The block before this one has no end",
	[KFI_ERR_STRAY_END] = "The block has already ended",
	[KFI_ERR_STRAY_FEND] = "fend with no list of functions before it",
	[KFI_ERR_NEED_FILTER] =
		"Expected mintime, maxtime, noints, onlyints, funclist, under, depth, uid, failed or arg",
	[KFI_ERR_EMPTY_LIST] = "Expected at least one function",
	[KFI_ERR_ZERO_DEPTH] = "depth 0 would keep nothing; 1 keeps the outermost calls",
	[KFI_ERR_INTS] = "noints contradicts onlyints",
	[KFI_ERR_TIMES] = "mintime is greater than maxtime",
	[KFI_ERR_NEED_OPTION] = "Expected result, args, dropped or nodropped",
	[KFI_ERR_NEED_ERRNO] = "Expected an error, such as EINVAL or 22, or the next statement",
	[KFI_ERR_MANY_ERRNOS] = "More than 32 errors; name none to keep every failure",
	[KFI_ERR_NEED_ARG] = "Expected the number of an argument, from 1 to 6",
	[KFI_ERR_NEED_VALUE] = "Expected a number that fits a register, in decimal or after 0x",
	[KFI_ERR_MANY_ARG_TESTS] = "More than 8 tests of arguments in a block",
	[KFI_ERR_NO_SUCH_ARG] = "The function has fewer arguments",
	[KFI_ERR_ONLY_CLONES] =
		"There are only clones, whose arguments may differ; name one in full, as in NAME.isra.0",
	[KFI_ERR_CANNOT_FAIL] = "The function returns nothing, or a type that cannot be an error",
	[KFI_ERR_NO_VALUES] =
		"Results need CONFIG_KFI_VALUES, and a kernel whose fgraph hands over the registers",
	[KFI_ERR_NO_ARGS] = "This kernel's fgraph does not hand over the argument registers",
	[KFI_ERR_NEED_TRIGGER] = "Expected start or stop",
	[KFI_ERR_NEED_START] = "Expected entry, exit or time",
	[KFI_ERR_NEED_STOP] = "Expected entry, exit, time, full, slow or failed",
	[KFI_ERR_MOMENT] = "This is a moment of the boot, and has no duration or result",
	[KFI_ERR_COMMAND] = "Expected prime, start, stop or reset",
	[KFI_ERR_IDLE] = "Select the kfi tracer, or enable the kfi:call event, first",
	[KFI_ERR_TRACING_OFF] = "A run cannot start while tracing_on is 0",
	[KFI_ERR_NO_SLOT] = "All 16 users of the function graph hooks are taken",
	[KFI_ERR_NO_HOOKS] = "ftrace could not hook the functions",
	[KFI_ERR_FTRACE_OFF] = "ftrace is switched off; set the sysctl kernel.ftrace_enabled to 1",
	[KFI_ERR_FOREIGN_FGRAPH] =
		"The frames of this kernel's fgraph.c are not as kfi expects; calls would be lost",
	[KFI_ERR_NO_PRUNE] = "Pruning needs CONFIG_KFI_PRUNE",
	[KFI_ERR_NO_STATS] = "Statistics need CONFIG_KFI_STATS",
	[KFI_ERR_NEED_WATCH] =
		"Expected [MODULE:]SYMBOL[+OFFSET][/LENGTH]:MODE, or a pointer, FUNC(argN) or 0xADDRESS for SYMBOL",
	[KFI_ERR_NEED_MODE] = "Expected a mode: -w-, rw-, r--, or --- to remove",
	[KFI_ERR_EXECUTE] = "The x mode is not supported; use a kprobe to watch code",
	[KFI_ERR_NO_READ_MODE] =
		"This CPU has no read-only mode; use rw-, with count to tell reads apart",
	[KFI_ERR_WATCH_GLOB] = "A watch cannot be a glob; only *:--- is, and it removes all",
	[KFI_ERR_WATCH_OPTION] =
		"Expected stack, changed, stop, count, if, limit, rate, all, nth, when, until, freed or another SYMBOL:MODE",
	[KFI_ERR_MEMBER_NAME] =
		"Expected an offset in bytes after ->; kfi watch turns the name of a member into one",
	[KFI_ERR_MANY_POINTERS] = "A watch can follow up to 4 pointers",
	[KFI_ERR_NEED_OBJECT] = "Expected FUNC(argN), with N from 1 to 6, or FUNC(result)",
	[KFI_ERR_NEED_UNTIL] = "Expected FUNC(argN), with N from 1 to 6",
	[KFI_ERR_NEED_WHEN] = "Expected argN, with N from 1 to 6, or +OFFSET in the object",
	[KFI_ERR_NO_FUNCTION_OPTION] = "nth and when need a watch on FUNC(argN) or FUNC(result)",
	[KFI_ERR_NO_OBJECT_OPTION] = "until and freed need a watch through a pointer or a function",
	[KFI_ERR_BAD_MASK] = "A mask is one run of bits, within a /LENGTH of 1, 2, 4 or 8",
	[KFI_ERR_NOT_PERCPU] = "@CPU names a copy of a per-CPU variable, and this is not one",
	[KFI_ERR_NO_CPU] = "This machine has no such CPU",
	[KFI_ERR_WHICH_COPY] =
		"Each CPU has its own copy of this pointer; name one, as in SYMBOL@0",
	[KFI_ERR_NO_KPROBES] = "A function in a watch needs CONFIG_KPROBES",
	[KFI_ERR_REMOVAL_OPTION] = "The mode --- removes a watch, and takes no options",
	[KFI_ERR_COUNT_RECORDS] =
		"count writes no records, so stack, changed, stop and if do not apply",
	[KFI_ERR_READ_CHANGED] = "A read changes nothing, so r-- with changed would never fire",
	[KFI_ERR_NEED_TEST] = "Expected ==, !=, <, > or &",
	[KFI_ERR_TWO_TESTS] = "A watch can have only one if, and one when",
	[KFI_ERR_NEED_INTEGER] = "Expected an unsigned number, in decimal or after 0x",
	[KFI_ERR_WIDE_VALUE] = "The value does not fit the watched bytes; give a larger /LENGTH",
	[KFI_ERR_ZERO_AMOUNT] = "The number after limit, rate or nth must be at least 1",
	[KFI_ERR_BAD_LENGTH] = "Bad length; it must be 1, 2, 4, 8 or a larger multiple of 4",
	[KFI_ERR_LONG_RANGE] = "This length needs more debug registers than the CPU has",
	[KFI_ERR_MISALIGNED] =
		"Misaligned; the address must be a multiple of the size, or of 4 above 8 bytes",
	[KFI_ERR_PAST_END] = "The offset or the length goes past the end of the symbol",
	[KFI_ERR_NO_SYMBOL] = "Unknown symbol; see /proc/kallsyms, and begin an address with 0x",
	[KFI_ERR_NO_MODULE] = "No such module is loaded",
	[KFI_ERR_AMBIGUOUS] =
		"Ambiguous symbol; put MODULE: or vmlinux: before it, or use its address",
	[KFI_ERR_USER_ADDRESS] =
		"Not a kernel address; it is a user address, or a hashed or hidden pointer",
	[KFI_ERR_NOT_RAM] = "No RAM is mapped at this address",
	[KFI_ERR_INIT_DATA] = "This is init memory, which is freed",
	[KFI_ERR_CODE] = "This is code, not a variable; use a kprobe or the kfi tracer",
	[KFI_ERR_FORBIDDEN] = "The tracer or the exception path itself uses this data",
	[KFI_ERR_NO_WATCH] = "No watch starts at this address",
	[KFI_ERR_NO_REGISTER] =
		"No free debug register; the watches of all instances share them with perf and debuggers",
	[KFI_ERR_NO_WATCHPOINTS] = "perf could not set a hardware watchpoint",
	[KFI_ERR_MANY_REQUESTS] = "More than 64 requests in one write",
	[KFI_ERR_CAPABILITY] = "Watches need CAP_SYS_ADMIN",
	[KFI_ERR_LOCKDOWN] = "The kernel is in lockdown, which forbids reading its memory",
	[KFI_ERR_POINT_STATEMENT] =
		"Unknown statement; expected set, tracepoint, starton, stopon, peg, stackdepth, pid or freeze",
	[KFI_ERR_NEED_SET] = "Expected a set's name: up to 31 letters, digits, _ and -",
	[KFI_ERR_NEED_ON_OFF] = "Expected on or off",
	[KFI_ERR_NEED_POINT] =
		"Expected a point: NAME, MODULE:NAME, a glob, 0xADDRESS or /PATH:OFFSET",
	[KFI_ERR_NEED_OFFSET] =
		"Expected /PATH:OFFSET[=NAME], with the offset in decimal or after 0x",
	[KFI_ERR_NEED_YES_NO] = "Expected yes or no, for the call stack",
	[KFI_ERR_NEED_PEG] = "Expected a peg's name, of up to 31 bytes",
	[KFI_ERR_STACK_DEPTH] = "The stack depth must be 1 to 64",
	[KFI_ERR_ZERO_PID] = "A process id is at least 1",
	[KFI_ERR_MANY_SETS] = "More than 64 sets",
	[KFI_ERR_MANY_LINES] = "More than 4096 points are listed",
	[KFI_ERR_MANY_ACTIONS] = "More than 64 starton, stopon and peg statements",
	[KFI_ERR_MANY_PROBES] = "The config names more than 2048 functions",
	[KFI_ERR_SLOTS_MEMORY] =
		"The returns of so many functions need over half of the free memory; try entry",
	[KFI_ERR_START_AND_STOP] = "One point cannot be both a starton and a stopon",
	[KFI_ERR_TWO_PEGS] = "Another peg is at this place",
	[KFI_ERR_NO_RETURN] = "This point has no return",
	[KFI_ERR_NOT_BUILT] = "Not in this kernel's configuration or architecture",
	[KFI_ERR_WAITING] = "Waiting for its module to be loaded",
	[KFI_ERR_NOT_FUNCTION] = "This symbol is data, not a function",
	[KFI_ERR_INIT_CODE] = "This is init code, which is freed",
	[KFI_ERR_NOKPROBE] = "kprobes forbids this function: it is entry, noinstr or NOKPROBE code",
	[KFI_ERR_PROBE_NOTRACE] = "This function is notrace, so a probe on it could recurse",
	[KFI_ERR_KPROBE_FAILED] = "kprobes cannot probe this function's first instruction",
	[KFI_ERR_NO_FILE] = "No such file, or no access to it",
	[KFI_ERR_NOT_REGULAR] = "Not a regular file",
	[KFI_ERR_PAST_FILE] = "The offset is past the end of the file",
	[KFI_ERR_NO_PROCESS] = "No process has the config's pid",
	[KFI_ERR_NO_UPROBES] = "Points in user space need CONFIG_UPROBE_EVENTS",
	[KFI_ERR_UPROBE_FAILED] =
		"uprobes cannot probe this instruction, or files of this file system",
	[KFI_ERR_LOG_COMMAND] = "Expected pause, restart or mark [TEXT]",
	[KFI_ERR_NOT_LOGGING] = "Select the kptrace tracer, or enable a kptrace event, first",
};

/* The errno of each error for which it is not EINVAL */
static const u8 kfi_error_errnos[KFI_NR_ERRORS] = {
	[KFI_ERR_NO_MEMORY] = ENOMEM,
	[KFI_ERR_FAULT] = EFAULT,
	[KFI_ERR_KILLED] = EINTR,
	[KFI_ERR_TOO_BIG] = E2BIG,
	[KFI_ERR_MANY_GLOBS] = E2BIG,
	[KFI_ERR_MANY_BLOCKS] = E2BIG,
	[KFI_ERR_NO_SLOT] = ENOSPC,
	[KFI_ERR_NO_HOOKS] = ENODEV,
	[KFI_ERR_FTRACE_OFF] = ENODEV,
	[KFI_ERR_FOREIGN_FGRAPH] = ENODEV,
	[KFI_ERR_NO_WATCH] = ENOENT,
	[KFI_ERR_NO_REGISTER] = ENOSPC,
	[KFI_ERR_NO_WATCHPOINTS] = ENODEV,
	[KFI_ERR_MANY_REQUESTS] = E2BIG,
	[KFI_ERR_CAPABILITY] = EPERM,
	[KFI_ERR_LOCKDOWN] = EPERM,
	[KFI_ERR_MANY_SETS] = E2BIG,
	[KFI_ERR_MANY_LINES] = E2BIG,
	[KFI_ERR_MANY_ACTIONS] = E2BIG,
	[KFI_ERR_MANY_PROBES] = E2BIG,
	[KFI_ERR_SLOTS_MEMORY] = ENOMEM,
};

const char *kfi_error_text(enum kfi_error err)
{
	return kfi_error_texts[err];
}
EXPORT_SYMBOL_IF_KUNIT(kfi_error_text);

/* Returns a negative errno, or 0 for KFI_OK. */
int kfi_error_to_errno(enum kfi_error err)
{
	return err ? -(kfi_error_errnos[err] ?: EINVAL) : 0;
}

/**
 * kfi_error_log - add an entry to an instance's error_log
 * @tr: the instance
 * @where: what the entry starts with, such as a file name
 * @line: the text at fault
 * @column: where in @line the caret goes
 * @err: the reason
 */
void kfi_error_log(struct trace_array *tr, const char *where, const char *line,
		   unsigned int column, enum kfi_error err)
{
	tracing_log_err(tr, where, line, (const char **)kfi_error_texts, err, column);
}

/**
 * kfi_error_log_at - add an entry for the place that a lexer points at
 * @tr: the instance
 * @source: where the text came from, such as a file name
 * @lex: has failed, or has just given the word at fault
 * @err: the reason
 *
 * Return: the number of the line.
 */
unsigned int kfi_error_log_at(struct trace_array *tr, const char *source,
			      const struct kfi_lexer *lex, enum kfi_error err)
{
	struct kfi_excerpt excerpt;
	char where[48];

	kfi_lexer_excerpt(lex, &excerpt);
	snprintf(where, sizeof(where), "%s:%u", source, excerpt.line);
	kfi_error_log(tr, where, excerpt.text, excerpt.column, err);
	return excerpt.line;
}
