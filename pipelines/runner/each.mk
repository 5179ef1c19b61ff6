# For `each` in runner.bash: a job for each goal. As make starts them, one -j limits all recipes together.
.PHONY: $(MAKECMDGOALS)
$(MAKECMDGOALS):
	+@bash -euo pipefail -c 'eval "$$DEFINITIONS"; $(FUNCTION) $@'
