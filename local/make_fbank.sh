#!/usr/bin/env bash
# Usage: make_fbank.sh [options] DATA_DIR OUT_DIR
#
# Writes a set's filterbanks and CMVN statistics as Kaldi archives.
#
#   --config YAML        the keys of asr.features
#   --shard-size N       the utterances of one job (default: 5000)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config shard_size" config='' shard_size=5000
parse_options 2 "$@"
data=${args[0]} cmd=${cmd:-${train_cmd:-slu job}}

follow_recordings "$data"
split_set "$data" "$shard_size"
for k in "${!shards[@]}"; do
  queue_step --name features --cmd "$cmd" --version 1 \
    --settings "$config" "${recordings[@]}" --out "${shards[k]}" -- \
    slu make-fbank ${config:+--config "$config"} --shard $((k + 1)) ${#shards[@]} \
    --home "${shards[k]}" "$data" '{out}'
done
queue_merge merge_features "$cmd" merge-fbank --home "$out"
finish
