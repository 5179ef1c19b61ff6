# What the importers share.

# unpack ARCHIVE PATTERN...: extracts those members of a zip or tar file into a temporary folder, and goes there.
unpack() {
	unpacked=$(mktemp -d)
	trap 'rm -rf "$unpacked"' EXIT
	# In the C locale bsdtar refuses a name that is not ASCII.
	LC_ALL=C.UTF-8 bsdtar -xf "$1" -C "$unpacked" "${@:2}"
	cd "$unpacked" || return
}

# pair SOURCES TARGETS: their lines side by side.
pair() {
	if (($(grep -c '' "$1") != $(grep -c '' "$2"))); then
		echo "${0##*/}: $1 and $2 differ in their number of lines" >&2
		return 1
	fi
	paste "$1" "$2"
}
