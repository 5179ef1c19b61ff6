/* registry.h: the one list of architectures, and the defaults that follow from it. */
#pragma once
#include "arch/architecture.h"

const Architecture *architecture_named(const char *name); /* or NULL */
const Architecture *architecture_for(Task task);          /* the default one */
/* The names of those that start from a Hugging Face folder, or else of those that do not. NULL ends the list. */
const char *const *architecture_names(bool huggingface);
bool architecture_uses(const Architecture *a, size_t offset); /* whether this member of a Recipe applies to it */
Recipe architecture_defaults(const Architecture *a, uint64_t tokens); /* for a text of this size */
Recipe architecture_paper(const Architecture *a);
