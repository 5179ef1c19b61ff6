#!/usr/bin/env bash
# Usage: table.sh 'KEY COLUMN...' [PREFIX:]FILE...
# Joins tables on their first column, which it names KEY, and prints the columns named, less any without a value.
# A PREFIX is put before the names of that file's columns. Rows keep the order in which they first come.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

operands=()
for file in "${@:2}"; do
	[[ $file == *:* ]] || file=:$file
	operands+=("prefix=${file%%:*}" "${file#*:}")
done
awk -F '\t' -v wanted="$1" '
	FNR == 1 { split($0, header, "\t"); next }
	{
		if (!($1 in known)) { known[$1]; keys[++rows] = $1 }
		for (i = 2; i <= NF; i++)
			if ($i != "") { cell[$1, prefix header[i]] = $i; filled[prefix header[i]] }
	}
	END {
		count = split(wanted, columns, " ")
		for (row = 0; row <= rows; row++) {
			line = row ? keys[row] : columns[1]
			for (i = 2; i <= count; i++)
				if (columns[i] in filled) line = line "\t" (row ? cell[keys[row], columns[i]] : columns[i])
			print line
		}
	}' "${operands[@]}"
