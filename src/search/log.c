#include "search/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "search/inputs.h"
#include "search/log_format.h"

#define HEADER_START "{\"format\": \"" LOG_FORMAT "\""

struct Log {
	const char *path;
	const Problem *problem;
	FILE *file; /* read through stdio, then written through its descriptor */
	size_t line;
	off_t opened_size;
	bool read_only;
	json_t *header;           /* or NULL while the log is empty */
	json_t *goal_names;       /* the copy of the header from which log_read's problem borrows */
	json_t *ranges;           /* the latest in the log, or NULL */
	struct timespec modified; /* before it was opened */
	InputFiles *inputs;
	json_t *input_record; /* the latest in the log, or NULL */
	bool has_result;      /* when it was opened */
};

static _Noreturn PRINTF_LIKE(2) void refuse(const Log *log, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fail_at(log->path, log->line, format, arguments);
}

static void require(const Log *log, const char *complaint)
{
	if (complaint)
		refuse(log, "%s", complaint);
}

/* Takes over `json`. */
static void replace(json_t **kept, json_t *json)
{
	json_decref(*kept);
	*kept = json;
}

static void keep_member(json_t **kept, const json_t *line, const char *key)
{
	if (json_is_object(json_object_get(line, key)))
		replace(kept, json_incref(json_object_get(line, key)));
}

/* Without `trials`, only what the line says of the problem is noted. */
static void read_line(Log *log, json_t *json, Trials *trials)
{
	if (!log->header) {
		require(log, header_check(json));
		require(log, log->read_only ? NULL : header_compare(json, log->problem));
		log->header = json_incref(json);
	} else if (trials) {
		require(log, trial_from_json(json, log->problem, trials));
	}
	keep_member(&log->ranges, json, "parameters");
	keep_member(&log->input_record, json, "inputs");
}

static void append(const Log *log, Span bytes)
{
	while (bytes.size) {
		const ssize_t written = write(fileno(log->file), bytes.data, bytes.size);

		if (written < 0)
			fail_errno(log->path);
		bytes = span_skip(bytes, (size_t)written);
	}
	if (fdatasync(fileno(log->file)) != 0)
		fail_errno(log->path);
}

/* Whether an unended last line can be the start of one of ours. Any other file must be left alone. */
static bool is_truncated(const Log *log, Span line, const json_error_t *error)
{
	if (json_error_code(error) == json_error_end_of_input_expected)
		return false; /* a whole record, with more after it */
	return log->header || strncmp(line.data, HEADER_START, MIN(line.size, strlen(HEADER_START))) == 0;
}

/* Reads every whole line, and returns whether the last has its LF. */
static bool read_lines(Log *log, Trials *trials)
{
	char *text = NULL;
	size_t capacity = 0;
	bool ended = true;

	for (ssize_t size; (size = getline(&text, &capacity, log->file)) > 0; log->opened_size += size) {
		const Span line = span_without_bom((Span){text, (size_t)size});
		const bool blank = strspn(line.data, " \t\r\n") == line.size;
		json_error_t error;
		json_t *json = json_loadb(line.data, line.size, JSON_REJECT_DUPLICATES, &error);

		log->line++;
		if (!json && text[size - 1] != '\n' && is_truncated(log, line, &error))
			break;
		ended = text[size - 1] == '\n';
		if (!blank)
			read_line(log, json, trials);
		json_decref(json);
	}
	free(text);
	if (ferror(log->file))
		fail_errno(log->path);
	return ended;
}

/* Leaves the file ending after its last whole line. */
static void mend(Log *log, bool ended)
{
	/* Truncating changes the time of even a whole file, which is the only date that an old log has. */
	if (ftello(log->file) > log->opened_size && ftruncate(fileno(log->file), log->opened_size) != 0)
		fail_errno(log->path);
	if (!ended) {
		append(log, span_of("\n"));
		log->opened_size++;
	}
}

static Log *open_file(const char *path, const Problem *problem, bool read_only)
{
	Log *log = NEW(Log, 1);
	struct stat status;

	*log = (Log){.path = path,
	             .problem = problem,
	             .read_only = read_only,
	             .file = fopen(path, read_only ? "re" : "a+e")};
	if (!log->file || fstat(fileno(log->file), &status) != 0)
		fail_errno(path);
	if (!S_ISREG(status.st_mode))
		refuse(log, "a log must be a regular file");
	log->modified = status.st_mtim;
	return log;
}

Log *log_open(const char *path, const Problem *problem, Trials *trials)
{
	Log *log = open_file(path, problem, false);

	/* This lock ends with us. One from flock would live on in a child that has yet to exec. */
	if (lockf(fileno(log->file), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
		refuse(log, "another woa is using this log");
	mend(log, read_lines(log, trials));
	for (size_t i = 0; i < trials->count; i++)
		log->has_result |= trials->at[i].status == TRIAL_OK;
	return log;
}

static void warn_of_changes(Log *log)
{
	TextList paths = {0};

	for (void *at = json_object_iter(log->input_record); at; at = json_object_iter_next(log->input_record, at))
		ARRAY_PUSH(paths, json_object_iter_key(at));
	log->inputs = inputs_find(&(Problem){.command = (char[]){""}}, paths, log->path);
	const char *changed = inputs_changed(log->inputs, log->input_record);

	if (changed)
		warning("%s has changed since the trials in %s, so their results may no longer hold", changed,
		        log->path);
	free(paths.at);
}

/* The file is read twice, since the ranges that hold all its trials are its last. */
Log *log_read(const char *path, Problem *problem, Trials *trials)
{
	Log *log = open_file(path, problem, true);

	read_lines(log, NULL);
	log->line = 0;
	if (!log->header)
		refuse(log, "the log has no trials yet");
	require(log, problem_from_json(log->header, log->ranges, problem));
	log->goal_names = log->header;
	log->header = NULL;
	rewind(log->file);
	read_lines(log, trials);
	warn_of_changes(log);
	return log;
}

bool log_has_other_ranges(const Log *log)
{
	json_t *ranges = ranges_to_json(log->problem);
	const bool other = log->ranges && !json_equal(ranges, log->ranges);

	json_decref(ranges);
	return other;
}

/* A log of release 0.1 has no record of the inputs, and a file that is newer than the log may be an output. */
void log_check_inputs(Log *log, TextList transferred, bool allow_changed)
{
	log->inputs = inputs_find(log->problem, transferred, log->path);
	if (allow_changed || !log->has_result)
		return;
	const char *changed = inputs_changed(log->inputs, log->input_record);
	const char *newer = log->input_record ? NULL : inputs_newer(log->inputs, log->modified);

	if (changed)
		fail("%s has changed since the trials in %s; use another --log, or --allow-changed if their results "
		     "still hold",
		     changed, log->path);
	if (newer)
		warning("%s is newer than the trials in %s; if the command reads it, use another --log", newer,
		        log->path);
}

/* Only a trial that ran to its end has written all the outputs, which sets them apart from the inputs. */
static void add_inputs(Log *log, json_t *trial)
{
	json_t *record = inputs_record(log->inputs, log->input_record);

	if (!json_equal(record, log->input_record))
		json_object_set(trial, "inputs", record);
	replace(&log->input_record, record);
}

/* Takes over `json`. */
static void add_line(Buffer *lines, json_t *json)
{
	char *text = json_dumps(json, 0);

	if (!text)
		fail("out of memory");
	buffer_printf(lines, "%s\n", text);
	free(text);
	json_decref(json);
}

/* The header waits for the first trial, so that an empty log is tied to no command. */
void log_add(Log *log, size_t number, const Trial *t, const char *host)
{
	json_t *json = trial_to_json(log->problem, number, t, host);
	Buffer lines = {0};

	if (t->status == TRIAL_OK)
		add_inputs(log, json);
	if (log_has_other_ranges(log))
		json_object_set_new(json, "parameters", ranges_to_json(log->problem));
	replace(&log->ranges, ranges_to_json(log->problem));
	if (!log->header) {
		log->header = header_to_json(log->problem);
		add_line(&lines, json_incref(log->header));
	}
	add_line(&lines, json);
	append(log, buffer_span(&lines));
	free(lines.at);
}

void log_undo(Log *log)
{
	if (ftruncate(fileno(log->file), log->opened_size) != 0)
		fail_errno(log->path);
}

void log_close(Log *log)
{
	if (fclose(log->file) != 0)
		fail_errno(log->path);
	inputs_free(log->inputs);
	json_decref(log->input_record);
	json_decref(log->header);
	json_decref(log->goal_names);
	json_decref(log->ranges);
	free(log);
}
