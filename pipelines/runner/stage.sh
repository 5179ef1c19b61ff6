#!/usr/bin/env bash
# Usage: stage.sh TARGET INPUT... RECIPE
# Runs a recipe of the fragments, unless records/TARGET shows that the same one has run on the same inputs.
#
# The recipe runs in an empty folder that holds its inputs, so it cannot read a file that make does not know of, and
# what it writes is moved here only if it succeeds. Files named tmp.* are dropped. Runs that share this folder, on one
# machine or several, take turns at each target.
set -euo pipefail
target=$1 inputs=("${@:2:$#-2}") recipe=${!#}
record=records/$target stamp=.stages/$target.stamp work=.stages/$target.work

# add_sources TEXT: the project's scripts and tables that it names are inputs too, and so are those that they name.
add_sources() {
	local text=$1 file
	while [[ $text =~ [a-z-]+\.(sh|bash|gp|tsv) ]]; do
		text=${text#*"${BASH_REMATCH[0]}"}
		for file in "$PIPELINES"/{,import/,steps/,report/,../data/}"${BASH_REMATCH[0]}"; do
			[[ -f $file && "${sources[*]}" != *"$file"* ]] || continue
			sources+=("$file")
			[[ $file == *.tsv ]] || add_sources "$(<"$file")"
		done
	done
}

# The first part of the record: all that the outputs depend on.
cause() {
	local sources=("${inputs[@]}") LC_ALL=C
	add_sources "$recipe"
	printf '%s\n\n# version: ' "$recipe"
	train --version
	find -L "${sources[@]}" -type f -exec sha256sum {} + | sed 's|  /.*/|  |; s/^/# input: /' | LC_ALL=C sort
}

has_outputs() {
	local line
	[[ -e $record ]] || return
	while read -r line; do
		[[ $line != '# output: '* || -e ${line#*: } ]] || return
	done <"$record"
}

# run CAUSE
run() {
	local TIMEFORMAT='# cpu seconds: %U + %S' outputs
	echo "${PWD##*/}\$ ${recipe//$'\n'/$'\n'    }"
	rm -rf "$record" "$target" "$work"
	mkdir -p "$work" records
	trap 'rm -rf "$work" "$work.time"' EXIT
	cp -lP --parents "${inputs[@]}" "$work"
	[[ " ${MAKEFLAGS-}" != *' -j'* ]] || export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
	{ time (cd "$work" && bash -euo pipefail -c "$recipe" </dev/null 2>&9); } 9>&2 2>"$work.time"

	(cd "$work" && exec rm -rf "${inputs[@]%%/*}" tmp.*)
	outputs=("$work"/*)
	mv "${outputs[@]}" .
	{ echo "$1" && printf '# output: %s\n' "${outputs[@]##*/}" && cat "$work.time"; } >"$work/record"
	mv "$work/record" "$record"
}

[[ -d .stages ]] || mkdir -p .stages
exec 8>>"$stamp"
flock 8
# The stamp is cheap to make, and while it stays the same no checksum can have changed.
now=$recipe$(find -L "${inputs[@]}" "$PIPELINES" "$PIPELINES"/../data/*.tsv -type f -printf '\n%p %i %s %T@')
if [[ $now != "$(<"$stamp")" ]] || ! has_outputs; then
	: >"$stamp"
	cause=$(cause)
	if ! has_outputs || [[ $(<"$record") != "$cause"$'\n# output: '* ]]; then
		run "$cause"
	fi
	echo "$now" >"$stamp"
fi
