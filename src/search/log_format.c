#include "search/log_format.h"

#include <math.h>

#include "search/problem.h"

enum { LATEST_VERSION = 2 };

static json_t *value_to_json(const Range *r, double value)
{
	if (table_size(&r->choices)) {
		const Span choice = table_key(&r->choices, (uint32_t)value);

		return json_stringn(choice.data, choice.size);
	}
	return r->whole ? json_integer((json_int_t)value) : json_real(value);
}

/* A list of numbers may have become a range since the value was written, or a range a list. */
static bool value_from_json(const Range *r, const json_t *json, double *value)
{
	double choice;

	if (json_is_string(json))
		return range_read(r, json_string_value(json), value);
	*value = json_number_value(json);
	for (uint32_t i = 0; json_is_number(json) && i < table_size(&r->choices); i++)
		if (number_read(table_key(&r->choices, i), &choice) && fabs(choice - *value) <= 1e-14 * fabs(choice)) {
			*value = i;
			return true;
		}
	return json_is_number(json) && !table_size(&r->choices) && range_holds(r, *value);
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
		return json_pack("{sf sf sb sb so*}", "low", r->low, "high", r->high, "int", r->whole, "log",
		                 r->logarithmic, "step", r->step ? json_real(r->step) : NULL);
	json_t *choices = json_array();

	for (uint32_t i = 0; i < table_size(&r->choices); i++)
		json_array_append_new(choices, value_to_json(r, i));
	return choices;
}

/* Goes through the text that -p takes, so that a range from a log gets the same checks. */
static bool range_from_json(const char *name, json_t *json, Range *r)
{
	Buffer text = {0};
	double low = 0, high = 0, step = 0;
	int whole = 0, logarithmic = 0;

	buffer_printf(&text, "%s=", name);
	for (size_t i = 0; i < json_array_size(json); i++) {
		const char *choice = json_string_value(json_array_get(json, i));

		for (buffer_printf(&text, "%s", i ? "," : ""); choice && *choice; choice++)
			buffer_printf(&text, "%s%c", strchr(",:\\", *choice) ? "\\" : "", *choice);
	}
	if (!json_unpack(json, "{sF sF sb sb s?F}", "low", &low, "high", &high, "int", &whole, "log", &logarithmic,
	                 "step", &step))
		buffer_printf(&text, "%.17g:%.17g%s%s", low, high, whole ? ":int" : "", logarithmic ? ":log" : "");
	if (step != 0)
		buffer_printf(&text, ":%.17g", step);
	const bool valid = !range_parse(r, buffer_string(&text));

	free(text.at);
	return valid;
}

json_t *ranges_to_json(const Problem *p)
{
	json_t *ranges = json_object();

	for (size_t i = 0; i < p->dimensions; i++)
		json_object_set_new(ranges, p->ranges[i].name, range_to_json(&p->ranges[i]));
	return ranges;
}

static const char *name_if(const Goal *g, GoalSource source)
{
	return g->source == source ? g->name : NULL;
}

/* Version 2 is written only where release 0.1 would misread the trials. */
json_t *header_to_json(const Problem *p)
{
	const Goal *g = &p->goals[0], *second = &p->goals[1];
	const int version = g->source != SOURCE_COLUMN || second->name || p->has_budget ? 2 : 1;

	return json_pack("{ss si ss so so? ss? sb ss* ss* ss* so*}", "format", LOG_FORMAT, "version", version,
	                 "command", p->command, "parameters", ranges_to_json(p), "start",
	                 p->start ? settings_to_json(p, p->start) : NULL, "column", name_if(g, SOURCE_COLUMN),
	                 "maximise", g->maximise, "key", name_if(g, SOURCE_KEY), "pattern", name_if(g, SOURCE_PATTERN),
	                 "budget", p->has_budget ? p->ranges[p->dimensions - 1].name : NULL, "second",
	                 second->name ? json_pack("{ss sb}", "name", second->name, "maximise", second->maximise)
	                              : NULL);
}

char *header_check(const json_t *header)
{
	const char *format = json_string_value(json_object_get(header, "format"));
	const json_int_t version = json_integer_value(json_object_get(header, "version"));

	if (!format || strcmp(format, LOG_FORMAT) != 0)
		return string_printf("not a woa log");
	if (version < 1 || version > LATEST_VERSION)
		return string_printf("this release reads logs up to version %d", LATEST_VERSION);
	return NULL;
}

char *header_compare(const json_t *header, const Problem *p)
{
	static const char *const keys[] = {"command", "pattern", "key", "column", "maximise", "budget", "second"};
	const json_t *ranges = json_object_get(header, "parameters");
	json_t *wanted = header_to_json(p);
	const char *different = NULL;
	size_t shared = 0;

	for (size_t i = 0; i < COUNT_OF(keys) && !different; i++) {
		const json_t *a = json_object_get(header, keys[i]), *b = json_object_get(wanted, keys[i]);

		different = a == b || json_equal(a, b) ? NULL : keys[i];
	}
	json_decref(wanted);
	for (size_t i = 0; i < p->dimensions; i++)
		shared += json_object_get(ranges, p->ranges[i].name) != NULL;
	if (!different && (shared != p->dimensions || shared != json_object_size(ranges)))
		different = "parameters";
	return different ? string_printf("the log is of a search with a different \"%s\"; use another --log", different)
	                 : NULL;
}

/* The budget goes last, wherever the object has it. */
static bool ranges_from_json(json_t *ranges, const char *budget, Problem *p)
{
	const char *name;
	json_t *range;

	if (json_object_size(ranges) > MAX_PARAMETERS)
		return false;
	p->ranges = NEW(Range, json_object_size(ranges) + 1);
	json_object_foreach(ranges, name, range)
	{
		if (!(budget && strcmp(name, budget) == 0) &&
		    !range_from_json(name, range, &p->ranges[p->dimensions++]))
			return false;
	}
	p->has_budget = budget != NULL;
	range = json_object_get(ranges, budget);
	return p->dimensions &&
	       (!budget || (json_is_array(range) && range_from_json(budget, range, &p->ranges[p->dimensions++])));
}

char *problem_from_json(const json_t *header, json_t *ranges, Problem *p)
{
	const json_t *second = json_object_get(header, "second");

	p->goals[0].maximise = json_is_true(json_object_get(header, "maximise"));
	for (int source = 0; goal_sources[source]; source++)
		if (json_is_string(json_object_get(header, goal_sources[source]))) {
			p->goals[0].source = (GoalSource)source;
			p->goals[0].name = json_string_value(json_object_get(header, goal_sources[source]));
		}
	p->goals[1] = (Goal){.source = p->goals[0].source,
	                     .name = json_string_value(json_object_get(second, "name")),
	                     .maximise = json_is_true(json_object_get(second, "maximise"))};
	if (!ranges_from_json(ranges, json_string_value(json_object_get(header, "budget")), p))
		return string_printf("the \"parameters\" are not valid");
	return NULL;
}

/* JSON has no infinity, so a loss that was never reached is null. */
static json_t *loss_to_json(const Goal *g, double loss)
{
	return isfinite(loss) ? json_real(goal_signed(g, loss)) : json_null();
}

static double loss_from_json(const Goal *g, const json_t *json)
{
	return json_is_number(json) ? goal_signed(g, json_number_value(json)) : INFINITY;
}

static TrialStatus status_named(const char *name)
{
	for (int i = 0; trial_statuses[i]; i++)
		if (strcmp(name, trial_statuses[i]) == 0)
			return (TrialStatus)i;
	return TRIAL_UNFINISHED;
}

json_t *trial_to_json(const Problem *p, size_t number, const Trial *t, const char *host)
{
	json_t *second =
		problem_goals(p) > 1 ? loss_to_json(&p->goals[1], trial_has_loss(t) ? t->second_loss : NAN) : NULL;
	json_t *json = json_pack(
		"{sI ss so so* so sf ss* ss*}", "trial", (json_int_t)number, "status", trial_statuses[t->status],
		"value", loss_to_json(&p->goals[0], trial_has_loss(t) ? t->loss : NAN), "value2", second, "settings",
		settings_to_json(p, t->values), "seconds", t->seconds, "host", host, "error", t->error);

	if (t->curve.report) {
		json_t *curve = json_array();

		for (size_t i = 0; i < t->curve.lowest.count; i++)
			json_array_append_new(curve, loss_to_json(&p->goals[0], t->curve.lowest.at[i]));
		json_object_set_new(json, "report", json_integer((json_int_t)t->curve.report));
		json_object_set_new(json, "curve", curve);
	}
	return json;
}

char *trial_from_json(json_t *json, const Problem *p, Trials *trials)
{
	json_int_t number, report = 0;
	const char *status, *error = "";
	json_t *value, *settings, *curve = NULL;
	double seconds;

	if (json_unpack(json, "{sI ss so so sF s?s s?I s?o}", "trial", &number, "status", &status, "value", &value,
	                "settings", &settings, "seconds", &seconds, "error", &error, "report", &report, "curve",
	                &curve) ||
	    number < 1 || number > MAX_TRIALS || report < 0)
		return string_printf("not a trial");
	Trial *t = trials_reach(trials, (size_t)number - 1);

	if (t->values)
		return string_printf("trial %d is there twice", (int)number);
	*t = (Trial){
		.values = NEW(double, p->dimensions),
		.status = status_named(status),
		.loss = loss_from_json(&p->goals[0], value),
		.curve.report = (size_t)report,
		.seconds = seconds,
		.error = string_printf("%s", error),
	};
	if (problem_goals(p) > 1)
		t->second_loss = loss_from_json(&p->goals[1], json_object_get(json, "value2"));
	if (t->status == TRIAL_UNFINISHED || trial_has_loss(t) != (isfinite(t->loss) && isfinite(t->second_loss)))
		return string_printf("the status is unknown or does not go with the value");
	for (size_t i = 0; i < p->dimensions; i++)
		if (!value_from_json(&p->ranges[i], json_object_get(settings, p->ranges[i].name), &t->values[i]))
			return string_printf("%s is missing or out of its range, which must hold every logged value; "
			                     "widen it, or use another --log",
			                     p->ranges[i].name);
	t->curve.rung = problem_rung(p, t->values);
	for (size_t i = 0; i < json_array_size(curve); i++)
		ARRAY_PUSH(t->curve.lowest, loss_from_json(&p->goals[0], json_array_get(curve, i)));
	return NULL;
}
