#!/usr/bin/env bash
# Usage: dump_encoder.sh [options] MODEL_DIR LANG_DIR DATA_DIR OUT_DIR
#
# Writes a vector for each utterance, from a recogniser's encoder: Li's acoustic features.
#
#   --fbank DIR          holds each set's filterbanks under its name, to save computing them
#   --ngpu N             use a GPU, unless --fbank is given (default: 0)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="fbank ngpu" fbank='' ngpu=${SLU_NGPU:-0}
parse_options 4 "$@"
model=${args[0]} lang=${args[1]} data=${args[2]} cmd=${cmd:-${decode_cmd:-slu job}}
feats=${fbank:+$fbank/${data##*/}}
[[ ! $fbank ]] || ngpu=0

follow_recordings "$data"
queue_step --name encoder --cmd "$cmd" --gpu $((ngpu > 0)) --version 1 \
  --in "$model" --in "$lang" --in "$feats" "${recordings[@]}" --out "$out" -- \
  slu dump-encoder --lang "$lang" ${feats:+--feats "$feats"} --device '{device}' --home "$out" \
  "$model" "$data" '{out}'
finish
