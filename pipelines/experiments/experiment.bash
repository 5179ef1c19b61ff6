# What every data set's recipe starts with: the runner, the settings, and the two comparisons.
source "${BASH_SOURCE[0]%/*}/../runner/runner.bash"
source "$PIPELINES/experiments/settings.bash"
source "$PIPELINES/experiments/language.bash"
source "$PIPELINES/experiments/pairs.bash"

# data_set NAME: the stages that follow work in RUNS/NAME.
data_set() {
	export SET=$1
	enter "${RUNS:?}/$SET"
}

# plot_losses MODEL: draws MODEL.log, which train printed, as MODEL.svg.
plot_losses() {
	stage "$1.svg" "$1.log" "plot-log.sh $1.log '$SET: $1' >$1.svg"
}

# section FILE TITLE TABLE-OR-FIGURE...: makes a section of the report.
section() {
	stage "$1" "${@:3}" "section.sh '$SET: $2' ${*:3} >$1"
}

# show_run RUN [FIGURE]: a run that was asked for by name gets its own section, and its row is printed as a column.
show_run() {
	section "$1.run.html" "$1" "$1.tsv" "${@:2}"
	paste <(head -n 1 "$1.tsv" | tr '\t' '\n') <(tail -n 1 "$1.tsv" | tr '\t' '\n')
}
