/* cli.h: one table of options gives parsing, range checks and --help with the real defaults.
 *
 * A variable's value before parsing is its default. A default outside the option's range (or a NULL text) means "not
 * set" and is not shown; say in the help text what happens then. --help and --version are added to every table.
 */
#pragma once
#include "base/option.h"

/* Returns the operands, NULL-terminated. `usage` is what follows the program's name in --help: the synopsis, an LF and
 * a summary. Bad usage exits 2. The table must outlive any call of cli_given.
 */
char **cli_parse(int argc, char **argv, const char *usage, const Option *options);
bool cli_given(const char *name); /* whether the command line held this option */
int cli_finish(void);             /* checks that stdout was written; main's return value */
