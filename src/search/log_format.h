/* log_format.h: problems and trials as the JSON objects of a log. man/woa.1 defines them.
 *
 * A function that reads returns NULL, or a message that says what is wrong, which the caller frees.
 */
#pragma once
#include <jansson.h>

#include "search/trial.h"

#define LOG_FORMAT "baleen-woa-log"

json_t *header_to_json(const Problem *p);
json_t *ranges_to_json(const Problem *p);
json_t *trial_to_json(const Problem *p, size_t number, const Trial *t, const char *host);

char *header_check(const json_t *header);                     /* that it is a log's, of a version that we read */
char *header_compare(const json_t *header, const Problem *p); /* ranges and the start may differ */
/* `ranges` take the place of the header's. The problem borrows from the header, and needs problem_free. */
char *problem_from_json(const json_t *header, json_t *ranges, Problem *p);
char *trial_from_json(json_t *json, const Problem *p, Trials *trials);
