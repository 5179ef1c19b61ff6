# Another user's machine, whose locale has a decimal comma and whose awk is the other one.

# make_german_locale: LC_ALL=de_DE.UTF-8 then works. It fails if the package "locales" is missing.
make_german_locale() {
	export LOCPATH=$BATS_FILE_TMPDIR/locales
	export ASAN_OPTIONS=detect_leaks=0 # glibc's newlocale, which json-c calls, leaks its copy of LOCPATH
	mkdir -p "$LOCPATH"
	localedef -i de_DE -f UTF-8 "$LOCPATH/de_DE.UTF-8" && [[ $(LC_ALL=de_DE.UTF-8 locale decimal_point) == , ]]
}

# with_awk PROGRAM COMMAND...: runs COMMAND with PROGRAM as its awk.
with_awk() {
	local folder=$BATS_FILE_TMPDIR/$1
	mkdir -p "$folder"
	ln -sf "$(command -v "$1")" "$folder/awk"
	PATH=$folder:$PATH "${@:2}"
}
