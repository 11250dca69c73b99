#!/usr/bin/env bash
# Usage: score.sh [options] LANG_DIR DATA_DIR RESULT_DIR... OUT_DIR
#
# Writes RESULTS.md, results.json and report.html. Each RESULT_DIR is an output of decode_slu.sh or
# make_graphs.sh, and follows the data directory that it is scored against.
#
#   --config YAML        the report's title, note, command, packable and published
#   --link true          the three files also appear beside OUT_DIR
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config link" config='' link=false
parse_options 2+ "$@"
((${#args[@]} % 2)) || die "give a data directory before each RESULT_DIR."

inputs=(--in "${args[0]}") links=()
declare -A seen
for ((n = 1; n < ${#args[@]}; n += 2)); do
  inputs+=("--in=${args[n + 1]}")
  [[ ! ${seen[${args[n]}]-} ]] || continue
  seen[${args[n]}]=true
  for table in text semantic tags context now untranscribed; do inputs+=("--optional=${args[n]}/$table"); done
done
[[ $link != true ]] || links=(--link RESULTS.md --link results.json --link report.html)

queue_step --name score --cmd "${cmd:-${decode_cmd:-slu job}}" --version 4 \
  --settings "$config" "${inputs[@]}" "${links[@]}" --out "$out" -- \
  slu report ${config:+--config "$config"} "${args[@]}" '{out}'
finish
