/* shared_library.h: functions of libraries that are loaded on first use. Linking each would slow every start. */
#pragma once

/* Exits if the library or the function is missing. The library stays loaded. */
void *shared_library_find(const char *soname, const char *name);

/* The function that a header declares as `f`, with that type. */
#define SHARED_FUNCTION(soname, f) ((__typeof__(&(f)))shared_library_find(soname, #f))
