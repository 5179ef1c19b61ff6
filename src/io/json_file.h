/* json_file.h: a file of a folder that holds one JSON value. Any failure exits, naming the file. */
#pragma once
#include <jansson.h>
#include <stdbool.h>

bool folder_holds(const char *folder, const char *name);
/* The value must be a JSON_OBJECT or a JSON_ARRAY, as `type` says. The flags are Jansson's for decoding. */
json_t *json_file_read(const char *folder, const char *name, json_type type, size_t flags);
void json_file_write(const json_t *object, const char *folder, const char *name); /* atomically */
