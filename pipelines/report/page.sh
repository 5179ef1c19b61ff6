#!/usr/bin/env bash
# Usage: page.sh SECTION... >HTML
# Prints the report: one page that needs no other file, with a list of its sections.
set -euo pipefail
source "$(dirname "$0")/../environment.bash"

cat <<'HTML'
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Baleen experiments</title>
<style>
body { font: 15px/1.45 sans-serif; color: #222; background: white; max-width: 1180px; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em; border-bottom: 2px solid #0072b2 }
p { max-width: 58em; margin: 1.5em 0 0.5em }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-size: 13px }
th, td { padding: 2px 5px; text-align: right; white-space: nowrap; border-bottom: 1px solid #e4e4e4 }
th { background: #f3f3f3 }
th:first-child, td:first-child { text-align: left }
.groups th { text-align: center }
.edge { border-left: 1px solid #999 }
.prose * { text-align: left; vertical-align: top }
.prose td + td { white-space: normal }
.first td { font-weight: bold; border-top: 2px solid #999 }
figure { display: inline-block; vertical-align: top; width: 560px; max-width: 100%; margin: 1.5em 20px 0 0 }
img { width: 100% }
figcaption { font-size: 13px; color: #555 }
</style>
<h1>Baleen experiments</h1>
<p>Figures under <i>paper</i>, and rows marked <i>published</i>, are quoted; the others were measured. Losses are in nats
for each word and line end. Accuracy and overlap run from 0 to 1, and CIDEr-D to 10. The manual page
baleen-experiments(7) has the method, and each folder's <i>records</i> the commands.</p>
<ul>
HTML
awk 'gsub(/<\/?h2>/, "") { print "<li><a href=\"#s" ++n "\">" $0 "</a>" }' "$@"
echo '</ul>'
awk '/^<h2>/ { sub(/<h2>/, "<h2 id=\"s" ++n "\">") } { print }' "$@"
echo '</html>'
