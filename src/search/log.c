#include "search/log.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "search/inputs.h"

#define FORMAT "baleen-woa-log"
#define HEADER_START "{\"format\": \"" FORMAT "\""
enum { VERSION = 1 };

struct Log {
	const char *path;
	const Problem *problem;
	FILE *file; /* read through stdio, then written through its descriptor */
	size_t line;
	off_t opened_size;
	bool has_header;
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

static json_t *value_to_json(const Range *r, double value)
{
	if (table_size(&r->choices)) {
		const Span choice = table_key(&r->choices, (uint32_t)value);

		return json_stringn(choice.data, choice.size);
	}
	return r->whole ? json_integer((json_int_t)value) : json_real(value);
}

static bool value_from_json(const Range *r, const json_t *json, double *value)
{
	if (table_size(&r->choices))
		return json_is_string(json) && range_read(r, json_string_value(json), value);
	*value = json_number_value(json);
	return json_is_number(json) && range_holds(r, *value);
}

static json_t *settings_to_json(const Problem *p, const double *values)
{
	json_t *settings = json_object();

	for (size_t i = 0; i < p->dimensions; i++)
		json_object_set_new(settings, p->ranges[i].name, value_to_json(&p->ranges[i], values[i]));
	return settings;
}

static json_t *range_to_json(const Range *r)
{
	if (table_size(&r->choices) == 0)
		return json_pack("{sf sf sb sb}", "low", r->low, "high", r->high, "int", r->whole, "log",
		                 r->logarithmic);
	json_t *choices = json_array();

	for (uint32_t i = 0; i < table_size(&r->choices); i++)
		json_array_append_new(choices, value_to_json(r, i));
	return choices;
}

static json_t *header_of(const Problem *p)
{
	json_t *ranges = json_object();

	for (size_t i = 0; i < p->dimensions; i++)
		json_object_set_new(ranges, p->ranges[i].name, range_to_json(&p->ranges[i]));
	return json_pack("{ss si ss so so? ss? sb}", "format", FORMAT, "version", VERSION, "command", p->command,
	                 "parameters", ranges, "start", p->start ? settings_to_json(p, p->start) : NULL, "column",
	                 p->column, "maximise", p->maximise);
}

static void check_header(Log *log, const json_t *found)
{
	json_t *wanted = header_of(log->problem), *value;
	const char *key;

	if (!json_equal(json_object_get(found, "format"), json_object_get(wanted, "format")))
		refuse(log, "not a woa log");
	if (json_integer_value(json_object_get(found, "version")) != VERSION)
		refuse(log, "this release reads logs of version %d only", VERSION);
	json_object_foreach(wanted, key, value)
	{
		if (!json_equal(json_object_get(found, key), value))
			refuse(log, "the log is of a search with a different \"%s\"; use another --log", key);
	}
	json_decref(wanted);
	log->has_header = true;
}

/* JSON has no infinity, so a loss that was never reached is null. */
static json_t *loss_to_json(const Problem *p, double loss)
{
	return isfinite(loss) ? json_real(problem_signed(p, loss)) : json_null();
}

static double loss_from_json(const Problem *p, const json_t *json)
{
	return json_is_number(json) ? problem_signed(p, json_number_value(json)) : INFINITY;
}

static TrialStatus status_named(const char *name)
{
	for (int i = 0; trial_statuses[i]; i++)
		if (strcmp(name, trial_statuses[i]) == 0)
			return (TrialStatus)i;
	return TRIAL_UNFINISHED;
}

/* Takes over `record`. */
static void set_input_record(Log *log, json_t *record)
{
	json_decref(log->input_record);
	log->input_record = record;
}

static void read_trial(Log *log, json_t *json, Trials *trials)
{
	const Problem *p = log->problem;
	json_int_t number, report = 0;
	const char *status, *error = "";
	json_t *value, *settings, *curve = NULL;
	double seconds;

	if (json_unpack(json, "{sI ss so so sF s?s s?I s?o}", "trial", &number, "status", &status, "value", &value,
	                "settings", &settings, "seconds", &seconds, "error", &error, "report", &report, "curve",
	                &curve) ||
	    number < 1 || number > MAX_TRIALS || report < 0)
		refuse(log, "not a trial");
	if (json_is_object(json_object_get(json, "inputs")))
		set_input_record(log, json_incref(json_object_get(json, "inputs")));
	Trial *t = trials_reach(trials, (size_t)number - 1);

	if (t->values)
		refuse(log, "trial %d is there twice", (int)number);
	*t = (Trial){NEW(double, p->dimensions),     status_named(status), loss_from_json(p, value),
	             .curve.report = (size_t)report, .seconds = seconds,   .error = string_printf("%s", error)};
	if (t->status == TRIAL_UNFINISHED || trial_has_loss(t) != (bool)isfinite(t->loss))
		refuse(log, "the status is unknown or does not go with the value");
	for (size_t i = 0; i < p->dimensions; i++)
		if (!value_from_json(&p->ranges[i], json_object_get(settings, p->ranges[i].name), &t->values[i]))
			refuse(log, "%s is missing or out of its range", p->ranges[i].name);
	for (size_t i = 0; i < json_array_size(curve); i++)
		ARRAY_PUSH(t->curve.lowest, loss_from_json(p, json_array_get(curve, i)));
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
	return log->has_header || strncmp(line.data, HEADER_START, MIN(line.size, strlen(HEADER_START))) == 0;
}

/* Reads every whole line, and leaves the file ending after the last. */
static void read_lines(Log *log, Trials *trials)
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
		if (!blank && log->has_header)
			read_trial(log, json, trials);
		else if (!blank)
			check_header(log, json);
		json_decref(json);
	}
	free(text);
	/* Truncating changes the time of even a whole file, which is the only date that an old log has. */
	if (ferror(log->file) ||
	    (ftello(log->file) > log->opened_size && ftruncate(fileno(log->file), log->opened_size) != 0))
		fail_errno(log->path);
	if (!ended) {
		append(log, span_of("\n"));
		log->opened_size++;
	}
}

Log *log_open(const char *path, const Problem *problem, Trials *trials)
{
	Log *log = NEW(Log, 1);
	struct stat status;

	*log = (Log){.path = path, .problem = problem, .file = fopen(path, "a+e")};
	if (!log->file || fstat(fileno(log->file), &status) != 0)
		fail_errno(path);
	if (!S_ISREG(status.st_mode))
		refuse(log, "a log must be a regular file");
	/* This lock ends with us. One from flock would live on in a child that has yet to exec. */
	if (lockf(fileno(log->file), F_TLOCK, 0) != 0 && (errno == EAGAIN || errno == EACCES))
		refuse(log, "another woa is using this log");
	log->modified = status.st_mtim;
	read_lines(log, trials);
	for (size_t i = 0; i < trials->count; i++)
		log->has_result |= trials->at[i].status == TRIAL_OK;
	return log;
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
	set_input_record(log, record);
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
	const Problem *p = log->problem;
	json_t *json =
		json_pack("{sI ss so so sf ss* ss*}", "trial", (json_int_t)number, "status", trial_statuses[t->status],
	                  "value", loss_to_json(p, trial_has_loss(t) ? t->loss : NAN), "settings",
	                  settings_to_json(p, t->values), "seconds", t->seconds, "host", host, "error", t->error);
	Buffer lines = {0};

	if (t->curve.report) {
		json_t *curve = json_array();

		for (size_t i = 0; i < t->curve.lowest.count; i++)
			json_array_append_new(curve, loss_to_json(p, t->curve.lowest.at[i]));
		json_object_set_new(json, "report", json_integer((json_int_t)t->curve.report));
		json_object_set_new(json, "curve", curve);
	}
	if (t->status == TRIAL_OK)
		add_inputs(log, json);
	if (!log->has_header)
		add_line(&lines, header_of(p));
	add_line(&lines, json);
	append(log, buffer_span(&lines));
	log->has_header = true;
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
	free(log);
}
