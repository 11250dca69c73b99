#!/usr/bin/env bash
# Usage: decode_asr.sh [options] MODEL_DIR LANG_DIR DATA_DIR OUT_DIR
#
# Writes a set's n-best lists. MODEL_DIR is an ESPnet, Whisper or CTC model; `slu fetch-model`
# copies one from Hugging Face.
#
#   --config YAML        the keys of an entry of asr.sources
#   --lm DIR             an LSTM from train_lm.sh, for the setting lm_weight
#   --bias DIR           a trigram from train_lm.sh, for the setting bias_weight
#   --valid DATA_DIR     the set that chooses among several values of a weight
#   --source DIR         where the recogniser is packed with its weights (default: OUT_DIR_source)
#   --fbank DIR          holds each set's filterbanks under its name, to save computing them
#   --features YAML      the filterbanks of an ESPnet model that slu did not train
#   --shard-size N       the utterances of one job (default: 500)
#   --folded "model lm"  for the set `train`, take these parts from their folds: model, lm, bias
#   --folds N            how many folds they have (default: 2)
#   --ngpu N             decode on a GPU, unless --fbank is given (default: 0)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config lm bias valid source fbank features shard_size folded folds ngpu"
config='' lm='' bias='' valid='' source='' fbank='' features='' shard_size=500 folded='' folds=2
ngpu=${SLU_NGPU:-0}
parse_options 4 "$@"
model=${args[0]} lang=${args[1]} data=${args[2]} source=${source:-${out}_source}
cmd=${cmd:-${decode_cmd:-slu job}}
# A GPU pays for a pretrained model. Those that slu trains are searched in steps too small for one.
[[ ! $fbank ]] || ngpu=0

tuning=() recordings=()
if [[ $valid ]]; then
  follow_recordings "$valid"
  feats=${fbank:+$fbank/${valid##*/}}
  recordings+=(--in "$valid/text" --in "$feats")
  tuning=(--valid "$valid" ${feats:+--feats "$feats"})
fi
queue_step --name sources --cmd "$cmd" --gpu $((ngpu > 0)) --version 2 \
  --settings "$config" --settings "$features" --in "$model" --in "$lang" --in "$lm" --in "$bias" \
  "${recordings[@]}" --out "$source" -- \
  slu make-source ${config:+--config "$config"} ${features:+--features "$features"} \
  --lang "$lang" ${lm:+--lm "$lm"} ${bias:+--bias "$bias"} "${tuning[@]}" --device '{device}' \
  "$model" '{out}'

[[ ${data##*/} == train ]] || folded=''
if [[ $folded ]]; then split_into "$folds"; else split_set "$data" "$shard_size"; fi
follow_recordings "$data"
feats=${fbank:+$fbank/${data##*/}}
for k in "${!shards[@]}"; do
  inputs=() parts=()
  for part in $folded; do
    inputs+=(--in "${!part}_fold$((k + 1))") parts+=("--$part" "${!part}_fold$((k + 1))")
  done
  queue_step --name recognise --cmd "$cmd" --gpu $((ngpu > 0)) --version 2 \
    --in "$source" --in "$lang" --in "$feats" "${inputs[@]}" "${recordings[@]}" \
    --out "${shards[k]}" -- slu recognise --lang "$lang" ${feats:+--feats "$feats"} "${parts[@]}" \
    --shard $((k + 1)) ${#shards[@]} --device '{device}' "$source" "$data" '{out}'
done
queue_merge merge_nbest '' merge-nbest
finish
