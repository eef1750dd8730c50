/* SPDX-License-Identifier: GPL-2.0 */
/* Reading and writing whole files. A failure leaves its reason in errno. */
#ifndef KFI_FILE_H
#define KFI_FILE_H

#include "util/base.h"

char *read_fd(int fd, size_t limit, size_t *size);
char *read_file(const char *path, size_t limit, size_t *size);
bool write_fd(int fd, const void *data, size_t size);
bool write_file(const char *path, int flags, const void *data, size_t size);
void close_quietly(int fd);

/* Temporary files. These exit with a message on failure. */
int open_scratch(void);
void write_scratch(int fd, const void *data, size_t size, uint64_t offset);

#endif
