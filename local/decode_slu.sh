#!/usr/bin/env bash
# Usage: decode_slu.sh [options] MODEL_DIR DATA_DIR OUT_DIR
#
# Understands a set with a trained system or a packed model, into semantic and details.jsonl.
#
#   --graphs DIR         the set's word graphs (default: its transcripts are read)
#   --input NAME         the input whose tuning is used (default: the model's first)
#   --encoder DIR        the set's acoustic features, for a system that reads them
#   --shard-size N       the utterances of one job (default: 5000)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="graphs input encoder shard_size" graphs='' input='' encoder='' shard_size=5000
parse_options 3 "$@"
model=${args[0]} data=${args[1]}

split_set "$data" "$shard_size"
for k in "${!shards[@]}"; do
  queue_step --name decode --cmd "${cmd:-${decode_cmd:-slu job}}" --version 4 \
    --in "$model" --in "${graphs:-$data/text}" --in "$data/utt2spk" --optional "$data/context" \
    --optional "$data/now" --optional "$encoder" --out "${shards[k]}" -- \
    slu decode ${graphs:+--graphs "$graphs"} ${input:+--input "$input"} \
    ${encoder:+--encoder "$encoder"} --shard $((k + 1)) ${#shards[@]} "$model" "$data" '{out}'
done
queue_merge merge '' merge-decodes
finish
