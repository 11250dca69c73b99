#!/usr/bin/env bash
# Usage: pack.sh [options] SYSTEM_DIR OUT_DIR
#
# Copies a trained system into a model that can be moved anywhere. The model that it replaces is
# kept under old/. Without --cmd it runs on this machine.
#
#   --input NAME         the input that the model is for (default: the system's first)
#   --config YAML        the recognisers that may go with it: sources, rescore and encoder
#   --sources DIR        holds them (default: exp/sources)
#   --encoder DIR        the training set's acoustic features, for a system that reads them
#   --weights false      leave out the float weights, which only adapting and GPUs use
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="input config sources encoder weights"
input='' config='' sources=exp/sources encoder='' weights=true
parse_options 2 "$@"
system=${args[0]} light=()
[[ $weights == true || $weights == false ]] || die "--weights is true or false, not '$weights'."
$weights || light=(--no-weights)

queue_step --name pack --cmd "$cmd" --keep --version 3 --settings "$config" --in "$system" \
  --optional "${config:+$sources}" --optional "$encoder" --out "$out" -- \
  slu pack --compile ${input:+--input "$input"} ${config:+--config "$config" --sources "$sources"} \
  ${encoder:+--encoder "$encoder"} "${light[@]}" "$system" '{out}'
finish
