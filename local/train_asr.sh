#!/usr/bin/env bash
# Usage: train_asr.sh [options] LANG_DIR DATA_DIR FBANK_DIR... VALID_DIR VALID_FBANK_DIR OUT_DIR
#
# Trains a recogniser on one or more sets, each followed by its filterbanks. A Hugging Face model
# reads the recordings, and its FBANK_DIRs need not exist.
#
#   --config YAML        the keys of an entry of asr.trainings
#   --features YAML      the settings that made the filterbanks
#   --start DIR          an ESPnet, Whisper or CTC model to fine-tune
#   --tokens DIR         where its token list goes (default: OUT_DIR_tokens)
#   --folds N            also train OUT_DIR_fold1 to N, each without a fold of the set `train`
#   --start-folds true   each fold starts from the same fold of --start
#   --ngpu N             GPUs on each node (default: 0)
#   --nodes N            nodes (default: 1)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config features start tokens folds start_folds ngpu nodes"
config='' features='' start='' tokens='' folds=0 start_folds=false
ngpu=${SLU_NGPU:-0} nodes=${SLU_NODES:-1}
parse_options 6+ "$@"
((${#args[@]} % 2)) || die "give each data directory with its filterbanks."
lang=${args[0]} tokens=${tokens:-${out}_tokens}
name=${start:+finetune} name=${name:-pretrain}

sets=() fbanks=() texts=() values=${start:+--values}
for ((n = 1; n < ${#args[@]}; n += 2)); do
  sets+=("${args[n]}") fbanks+=("${args[n + 1]}") texts+=(--in "${args[n]}/text")
done
valid=${sets[-1]}
unset 'sets[-1]'
# A recogniser for the domain must be able to spell all its values.
for set in "${sets[@]}"; do [[ ${set##*/} != train ]] || values=--values; done

is_espnet=true
if [[ -f $start/config.json ]]; then
  is_espnet=false
  for set in "${sets[@]}" "$valid"; do
    follow_recordings "$set"
    texts+=("${recordings[@]}")
  done
fi

! $is_espnet || queue_step --name tokens --cmd "${cmd:-${train_cmd:-slu job}}" --version 1 \
  --settings "$config" --key units --key pieces --in "$lang" --in "$start" "${texts[@]}" \
  --out "$tokens" -- slu make-tokens '{out}' ${config:+--config "$config"} --lang "$lang" \
  ${start:+--start "$start"} ${values:+"$values"} --train "${sets[@]}"

for ((k = 0; k <= folds; k++)); do
  model=$out from=$start held_out=()
  if ((k > 0)); then
    model=${out}_fold$k held_out=(--hold-out "$k" "$folds")
    [[ $start_folds != true ]] || from=${start}_fold$k
  fi
  if $is_espnet; then
    inputs=(--in "$tokens" "${fbanks[@]/#/--in=}")
    command=(slu train-asr '{out}' --tokens "$tokens" ${from:+--start "$from"} --home "$model")
    command+=(--feats "${fbanks[@]}")
  else
    inputs=() command=(slu finetune-asr "$from" '{out}')
  fi
  queue_step --name "$name" --cmd "${cmd:-${cuda_cmd:-slu job}}" --version 1 \
    --gpu "$ngpu" --nodes "$nodes" --training --settings "$config" --settings "$features" \
    --in "$from" "${inputs[@]}" "${texts[@]}" --out "$model" -- \
    "${command[@]}" ${config:+--config "$config"} ${features:+--features "$features"} \
    --lang "$lang" --train "${sets[@]}" --valid "$valid" --device '{device}' "${held_out[@]}"
done
finish
