/* atomic_file.h: writing a file so that it is either whole or as it was, whatever stops the program.
 *
 * The bytes go to a temporary file beside the target, which takes its name at the end. A symbolic link is followed. A
 * target that is not a regular file (/dev/null, a pipe) is written directly, and never replaced. One at a time.
 */
#pragma once
#include <stdbool.h>
#include <stdio.h>

bool atomic_file_is_regular(const char *path); /* true also if there is nothing there yet */
void atomic_file_check(const char *path);      /* exits if the file could not be written: call it before long work */
void atomic_file_refuse_input(const char *path,
                              const char *input); /* bad usage if they are one regular file; "-" is stdin */
bool atomic_file_is_stdout(const char *path);     /* a device such as /dev/null never is: it can take two outputs */
/* Reserves the name until this process ends, however it ends. Exits if another process of this machine has done so. */
void atomic_file_claim(const char *path);
FILE *atomic_file_begin(const char *path);
void atomic_file_commit(FILE *out, const char *path);
/* The same, but a file that it replaces is kept under the backup name, unless it is empty, and a warning says so. */
void atomic_file_commit_with_backup(FILE *out, const char *path);
char *atomic_file_backup_name(const char *path); /* the caller frees it */
