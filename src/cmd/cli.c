#include "cmd/cli.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "base/version.h"
#include "io/output.h"
#include "io/source.h"

enum { MAX_OPTIONS = 128, FIRST_CODE = 256, CODE_HELP = FIRST_CODE + MAX_OPTIONS, CODE_VERSION };

static const Option *table;
static bool given[MAX_OPTIONS];

static void list_choices(const OptionValue *value, Buffer *text)
{
	for (const char *const *choice = value->choices; *choice; choice++)
		buffer_printf(text, "%s%s", choice == value->choices ? "" : choice[1] ? ", " : " or ", *choice);
}

static void print_option(const Option *o)
{
	enum { HELP_COLUMN = 29 };
	Buffer line = {0}, fallback = {0};

	buffer_printf(&line, o->letter ? "  -%c, " : "      ", o->letter);
	buffer_printf(&line, "--%s %s", o->name, o->value.placeholder ? o->value.placeholder : "");
	buffer_printf(&line, "%*s%s", MAX(HELP_COLUMN - (int)line.count, 1), "", o->help);
	if (o->value.kind == OPTION_CHOICE) {
		buffer_printf(&line, ": ");
		list_choices(&o->value, &line);
	}
	if (option_format(&o->value, &fallback))
		buffer_printf(&line, " (default %s)", fallback.at);
	output_line(stdout, buffer_span(&line));
	free(line.at);
	free(fallback.at);
}

static void print_help(const char *usage)
{
	printf("Usage: %s %s\n\n", program_invocation_short_name, usage);
	for (const Option *o = table; o->name; o++)
		print_option(o);
	print_option(&(Option){.name = "help", .help = "show this text"});
	print_option(&(Option){.name = "version", .help = "show the version"});
}

static _Noreturn void refuse_value(const Option *o, const char *text)
{
	Buffer wanted = {0};

	if (o->value.kind == OPTION_CHOICE)
		list_choices(&o->value, &wanted);
	else if (o->value.kind == OPTION_SEED)
		buffer_printf(&wanted, "a whole number from 0 to 2^64-1");
	else
		buffer_printf(&wanted, "a %snumber from %.10g to %.10g", o->value.kind == OPTION_INT ? "whole " : "",
		              o->value.low, o->value.high);
	fail_usage("--%s takes %s, not '%s'", o->name, wanted.at, text);
}

static const Option *option_of(int code)
{
	for (const Option *o = table; o->name; o++)
		if ((o->letter && code == o->letter) || code == FIRST_CODE + (o - table))
			return o;
	return NULL;
}

/* getopt_long answers ':' for a missing value and '?' for the rest, with the option, if it knows it, in optopt. */
static _Noreturn void refuse_option(int code, const char *argument)
{
	const Option *o = option_of(optopt);

	if (o)
		fail_usage("--%s %s", o->name, code == ':' ? "needs a value" : "takes no value");
	if (optopt && optopt < FIRST_CODE)
		fail_usage("unknown option -%c (see --help)", optopt);
	fail_usage("unknown or ambiguous option %s (see --help)", argument);
}

/* Returns CODE_HELP or CODE_VERSION if it meets one, else 0. It stores values only if `store` is set. */
static int scan(int argc, char **argv, bool store)
{
	struct option longs[MAX_OPTIONS + 3] = {{"help", no_argument, NULL, CODE_HELP},
	                                        {"version", no_argument, NULL, CODE_VERSION}};
	char shorts[2 * MAX_OPTIONS + 2] = ":", *letter = shorts + 1;

	for (int i = 0; table[i].name; i++) {
		const bool valued = table[i].value.kind != OPTION_FLAG;

		assert(i < MAX_OPTIONS);
		longs[i + 2] =
			(struct option){table[i].name, valued ? required_argument : no_argument, NULL, FIRST_CODE + i};
		if (table[i].letter)
			*letter++ = table[i].letter;
		if (table[i].letter && valued)
			*letter++ = ':';
	}
	optind = 0;
	for (int code; (code = getopt_long(argc, argv, shorts, longs, NULL)) != -1;) {
		const Option *o = option_of(code);

		if (code == CODE_HELP || code == CODE_VERSION)
			return code;
		if (!o)
			refuse_option(code, argv[optind - 1]);
		if (store && !option_set(&o->value, optarg))
			refuse_value(o, optarg);
		given[o - table] = true;
	}
	return 0;
}

/* A file opened later would take a closed stream's number, and get its output. Using the stand-in still fails. */
static void fill_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) < 0)
			fail_errno("/dev/null");
}

char **cli_parse(int argc, char **argv, const char *usage, const Option *options)
{
	static char buffer[1 << 16];

	fill_closed_streams();
	source_protect_output(STDOUT_FILENO);
	table = options;
	memset(given, 0, sizeof given);
	if (!isatty(STDOUT_FILENO))
		setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
	const int request = scan(argc, argv, false); /* first, so that --help shows defaults and not arguments */

	if (request == CODE_HELP)
		print_help(usage);
	if (request == CODE_VERSION)
		printf("%s (Baleen) %s\n", program_invocation_short_name, BALEEN_VERSION);
	if (request)
		exit(cli_finish());
	scan(argc, argv, true);
	return argv + optind;
}

bool cli_given(const char *name)
{
	const Option *o = table;

	while (o->name && strcmp(o->name, name) != 0)
		o++;
	assert(o->name);
	return given[o - table];
}

int cli_finish(void)
{
	output_flush(stdout);
	return EXIT_SUCCESS;
}
