#!/usr/bin/env bash
# Usage: train_lm.sh [options] LANG_DIR DATA_DIR... VALID_DIR OUT_DIR
#
# Trains a language model on the transcripts of one or more sets.
#
#   --type TYPE          lstm (the default), or trigram for the domain's class trigram
#   --config YAML        the keys of asr.lm, for the LSTM
#   --units DIR          a recogniser's token list, for the LSTM to share
#   --folds N            also train OUT_DIR_fold1 to N, each without a fold of the set `train`
#   --ngpu N             train the LSTM on a GPU (default: 0)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="type config units folds ngpu" type=lstm config='' units='' folds=0 ngpu=${SLU_NGPU:-0}
parse_options 4+ "$@"
[[ $type == lstm || $type == trigram ]] || die "--type is lstm or trigram, not '$type'."
lang=${args[0]} valid=${args[-1]} sets=("${args[@]:1:${#args[@]}-2}")
texts=() labels=()
for set in "${sets[@]}"; do texts+=(--in "$set/text") labels+=(--optional "$set/semantic"); done

if [[ $type == lstm && ! $units ]]; then
  units=${out}_tokens
  queue_step --name tokens --cmd "${cmd:-${train_cmd:-slu job}}" --version 1 \
    --in "$lang" "${texts[@]}" --out "$units" -- \
    slu make-tokens '{out}' --lang "$lang" --values --train "${sets[@]}"
fi

for ((k = 0; k <= folds; k++)); do
  model=$out held_out=()
  ((k == 0)) || model=${out}_fold$k held_out=(--hold-out "$k" "$folds")
  if [[ $type == lstm ]]; then
    queue_step --name lm --cmd "${cmd:-${cuda_cmd:-slu job}}" --gpu $((ngpu > 0)) --version 1 \
      --training --settings "$config" --in "$units" "${texts[@]}" --in "$valid/text" \
      --out "$model" -- slu train-lm "$units" '{out}' ${config:+--config "$config"} \
      --lang "$lang" --train "${sets[@]}" --valid "$valid" --device '{device}' --home "$model" \
      "${held_out[@]}"
  else
    queue_step --name trigram --cmd "${cmd:-${train_cmd:-slu job}}" --version 3 \
      --in "$lang" "${texts[@]}" "${labels[@]}" --out "$model" -- \
      slu train-bias '{out}' --lang "$lang" --train "${sets[@]}" "${held_out[@]}"
  fi
done
finish
