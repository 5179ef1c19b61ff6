#!/usr/bin/env bash
# Usage: run.sh BUILD BIN [aarch64|nehalem]. Runs the unit tests and the quicker command tests under qemu-user, on a
# cross-build for aarch64, and on the programs of an x86 build as a Nehalem would, which has neither AVX2 nor AVX-512.
set -euo pipefail

files=(tests/cli/{stored,gen,embed,tok_formats,tok_pieces,score_metrics}.bats)
cross=$PWD/.build/aarch64
root=$PWD/.build/emulated/root

# Unpacks the libraries for arm64, with apt's state in a folder of its own, so that the system is left as it is.
make_root() {
	local state=$root.apt package
	local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state"
		-o "Dir::State::status=$state/status" -o "Dir::Cache=$state" -o APT::Sandbox::User=root -o Debug::NoLocking=1)
	mkdir -p "$state"/{lists,archives}/partial
	: >"$state/status"
	"${apt[@]}" update
	"${apt[@]}" install -y --download-only --no-install-recommends \
		zlib1g-dev libbz2-dev liblzma-dev libzstd-dev libgumbo-dev libcmark-gfm-dev libcmark-gfm-extensions-dev \
		libopenblas-dev libutf8proc-dev libjansson-dev libjson-c-dev libcsv-dev libpcre2-dev libcmocka-dev
	for package in "$state"/archives/*.deb; do
		dpkg-deb --extract "$package" "$root.new"
	done
	mv "$root.new" "$root"
}

# emulate NAME BUILD BIN EMULATOR...
emulate() {
	local wrappers=$PWD/.build/emulated/$1 program
	echo "# $1"
	for program in tests/unit/*_test.c; do
		"${@:4}" "$2/${program%.c}"
	done
	mkdir -p "$wrappers"
	for program in "$(realpath "$3")"/*; do
		printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:4}" "$program")" >"$wrappers/${program##*/}"
	done
	chmod +x "$wrappers"/*
	PATH=$wrappers:$PATH ${BATS:-bats} "${files[@]}"
}

if [[ ${3:-aarch64} == aarch64 ]]; then
	[[ -d $root ]] || make_root
	libraries=$root/usr/lib/aarch64-linux-gnu
	PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$libraries/openblas-pthread/pkgconfig \
		make all unit-tests BUILD=.build/aarch64 BIN=.build/aarch64/bin CC="aarch64-linux-gnu-gcc --sysroot=$root"
	emulate aarch64 "$cross" "$cross/bin" qemu-aarch64 -cpu cortex-a72 -L "$root" -E "LD_LIBRARY_PATH=$libraries/openblas-pthread"
fi
if [[ ${3:-nehalem} == nehalem ]]; then
	emulate nehalem "$1" "$2" qemu-x86_64 -cpu Nehalem
fi
