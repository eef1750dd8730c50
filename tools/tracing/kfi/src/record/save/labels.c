// SPDX-License-Identifier: GPL-2.0
/*
 * Putting the labels of the watches into a trace. They go among the symbols; see
 * read/stream/unloaded.h.
 */
#include <inttypes.h>
#include <stdio.h>

#include "read/read.h"
#include "record/save/internal.h"

/* Returns @symbols followed by a symbol for each of @labels, to free. */
char *with_labels(const struct labels *labels, const char *symbols)
{
	size_t count = 0, size;
	char *text;
	FILE *out = must_have(open_memstream(&text, &size));

	fputs(symbols, out);
	for (const struct label *label = labels->first; label; label = label->next) {
		char *encoded __free(free) = must_have(label_encode(label));

		fprintf(out, "%" PRIx64 " t " LABEL_HEAD "%s\n", LABEL_SLOT(count++), encoded);
	}
	if (count)
		fprintf(out, "%" PRIx64 " t " UNLOADED_END "\n", LABEL_SLOT(count));
	return must_have(fclose(out) ? NULL : text);
}
