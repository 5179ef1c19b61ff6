#include "io/shared_library.h"

#include <dlfcn.h>

#include "base/fail.h"

void *shared_library_find(const char *soname, const char *name)
{
	void *handle = dlopen(soname, RTLD_LAZY), *function = handle ? dlsym(handle, name) : NULL;

	if (!function)
		fail("%s", dlerror());
	return function;
}
