/* input_checks.h: text that would train without complaint, and give a useless model. */
#pragma once
#include "data/corpus.h"

/* Exits if the words or labels are not cut as a model of this task needs, and warns of text that only may be wrong. */
void input_check(Corpus *c, Task task, bool has_subwords);
bool input_lacks_spaces(const Corpus *c); /* much of it is whole clauses of a script such as Chinese */
