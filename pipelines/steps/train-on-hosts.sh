#!/usr/bin/env bash
# Usage: HOSTS=NAME:CORES,... train-on-hosts.sh WORKERS [OPTION]... [FILE]...
# Runs train as that many ranks of MPIRUN, on hosts that have this folder and train at the same paths.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

inputs=()
if [[ -p /dev/stdin ]]; then # every rank must read it
	inputs=("$(mktemp tmp.XXXXXXXX)")
	trap 'rm -f "${inputs[@]}"' EXIT
	cat >"${inputs[0]}"
fi
read -r -a launcher <<<"${MPIRUN:-mpirun}"
# Runs side by side would all be bound to the same first cores.
"${launcher[@]}" --bind-to none -host "${HOSTS:?}" -n "$1" "$(command -v train)" "${@:2}" "${inputs[@]}" </dev/null
