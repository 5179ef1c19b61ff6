#include "train/stopped_run.h"

#include <unistd.h>

#include "model/model_file.h"
#include "model/registry.h"

StoppedRun stopped_run_of(const char *output)
{
	char *path = string_printf("%s.ckpt", output);
	StoppedRun run = {0};

	if (access(path, F_OK) == 0) {
		Source *source = source_open(path);
		Frame *f = model_read_frame(source);
		const char *name = frame_text(f, "architecture");

		snprintf(run.architecture, sizeof run.architecture, "%s", name ? name : "");
		run.recipe = recipe_load(f);
		frame_free(f);
		source_close(source);
	}
	free(path);
	return run;
}

void stopped_run_apply(const StoppedRun *run, const Architecture *a, const bool *is_given, Recipe *recipe)
{
	if (strcmp(run->architecture, a->name) != 0)
		return;
	for (int i = 0; i < RECIPE_OPTIONS; i++)
		if (!is_given[i] && architecture_uses(a, recipe_offset(i)))
			recipe_copy(recipe, &run->recipe, i);
}
