/* paste.h: parallel files, whose lines are the fields of one record. Files of unequal lengths exit, with both counts.
 */
#pragma once
#include "base/scan.h"
#include "io/reader.h"

typedef ARRAY(Reader *) Paste;

Paste paste_open(char *const *paths, const char *encoding); /* both are borrowed; the encoding is NULL for UTF-8 */
bool paste_next(const Paste *p, SpanList *fields);          /* valid until the next call */
bool paste_ready(const Paste *p);                           /* as reader_ready, of every file */
void paste_close(Paste *p);
