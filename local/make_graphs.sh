#!/usr/bin/env bash
# Usage: make_graphs.sh [options] LANG_DIR DATA_DIR OUT_DIR
#
# Builds a word graph for each utterance, from one or more sources of hypotheses.
#
#   --config YAML        the keys of an entry of inputs (default: all the sources in DATA_DIR/hyps)
#   --hyps DIR           holds SOURCE/SET/, for sources that DATA_DIR lacks (default: exp/hyps)
#   --valid DATA_DIR     the set for tune_weights (default: valid, beside DATA_DIR)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config hyps valid" config='' hyps=exp/hyps valid=''
parse_options 3 "$@"
lang=${args[0]} data=${args[1]} valid=${valid:-${data%"${data##*/}"}valid}

sets=("$data") inputs=()
if [[ $config && $(< "$config") =~ tune_weights:\ *[Tt1] ]]; then
  sets+=("$valid") inputs=(--in "$valid/text")
fi
[[ ! $config || $(< "$config") != *transcript* ]] || inputs+=(--optional "$data/text")
for set in "${sets[@]}"; do
  inputs+=(--in "$set/utt2spk" --optional "$set/segments" --optional "$set/hyps")
  for lists in "$hyps"/*/"${set##*/}"; do [[ ! -e $lists ]] || inputs+=(--optional "$lists"); done
done

queue_step --name graphs --cmd "${cmd:-${decode_cmd:-slu job}}" --version 2 \
  --settings "$config" --in "$lang" "${inputs[@]}" --out "$out" -- \
  slu make-graphs ${config:+--config "$config"} --hyps "$hyps" --valid "$valid" \
  "$lang" "$data" '{out}'
finish
