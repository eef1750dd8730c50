// SPDX-License-Identifier: GPL-2.0
/* Print the event and the text of each row that KernelShark would show for a file. */
#include <err.h>
#include <stdio.h>

#include <kernelshark/libkshark.h>

int main(int argc, char **argv)
{
	struct kshark_context *context = NULL;
	struct kshark_entry **rows = NULL;
	ssize_t count;
	int stream;

	if (argc != 2 || !kshark_instance(&context))
		errx(2, "usage: kshark-rows FILE");

	stream = kshark_open(context, argv[1]);
	count = stream < 0 ? -1 : kshark_load_entries(context, stream, &rows);
	if (count < 0)
		errx(1, "cannot load %s", argv[1]);

	for (ssize_t i = 0; i < count; i++)
		printf("%s %s\n", kshark_get_event_name(rows[i]), kshark_get_info(rows[i]));
	return 0;
}
