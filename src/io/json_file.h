/* json_file.h: a file of a folder that holds one JSON object. Any failure exits, naming the file. */
#pragma once
#include <jansson.h>

json_t *json_file_read(const char *folder, const char *name, size_t flags);       /* with Jansson's decoding flags */
void json_file_write(const json_t *object, const char *folder, const char *name); /* atomically */
