#!/usr/bin/env bash
# Copies text so that HTML or SVG shows it as it is, less its words' features and any control characters but tabs.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

sed 's/\x1f[^ \t]*//g; s/\xe2\x80\xa9/\xc2\xb6/g; s/[\x00-\x08\x0b-\x1f]//g
	s/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g; s/"/\&quot;/g'
