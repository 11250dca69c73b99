#!/usr/bin/env bash
# shellcheck disable=SC2154
# Usage: run.sh [options]
#
# Runs a recipe stage by stage. A rerun skips what is current and redoes what is stale.
#
#   --stage N          the first stage; earlier outputs are taken as given
#   --stop-stage N     the last stage
#   --dry-run          list the steps that are stale, with the reasons, and write nothing
#   --force            redo the chosen stages, stale or not
#   --systems "a b"    the systems to train, or "all" for the papers' whole tables
#   --seeds "1 2 3"    train each system once for each seed
#   --nj N             the most jobs at a time (default: this machine's cores)
#   --ngpu N           train on GPUs (default: 0); a recogniser uses N at once
#   --nodes N          train each recogniser on N nodes, with --ngpu on each (default: 1)
#   --corpus PATH      the corpus, which the work directory remembers; may be repeated
#   --work-dir DIR     where data/, dump/ and exp/ go (default: the recipe's directory)
#   --config FILE      YAML laid over the recipe's conf/recipe.yaml; may be repeated
#
# Each key under corpus.options in conf/recipe.yaml is an option too, such as --domain music.
set -euo pipefail
# Everything below runs in the work directory. The variables come from conf/recipe.yaml, and
# $conf holds each step's settings. `queue SCRIPT` lets the jobs of a loop share job arrays, which
# run_queue then runs. Without `queue`, a script runs at once, as it does by hand.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=path.sh
. "$here/path.sh"
# shellcheck source=local/recipe.sh
. "$SLU_ROOT/local/recipe.sh"
# shellcheck source=local/prepare_data.sh
. "$SLU_ROOT/local/prepare_data.sh"
lang=$data/lang

if stage 1 "Prepare and validate data"; then
  prepare_data
  for model in $recognisers_to_fetch; do fetch_model "$model" --language "$language"; done
  for model in $encoders_to_fetch; do fetch_model "$model" --text; done
  for set in $synthesised_sets; do synthesise "$set"; done
  run_queue
fi
read_sets

if stage 2 "Filterbank features"; then
  for set in $fbank_sets; do
    queue make_fbank.sh --config "$conf/features.yaml" --shard-size "$feature_shard_size" \
      "$data/$set" "dump/fbank/$set"
  done
  for set in $perturbed_sets; do
    queue make_fbank.sh --config "$conf/features_sp.yaml" --shard-size "$feature_shard_size" \
      "$data/$set" "dump/fbank/${set}_sp"
  done
  run_queue
fi

train_recogniser() {
  local speech=() valid=${valid_set_of[$1]}
  for set in ${train_sets_of[$1]}; do speech+=("$data/$set" "dump/fbank/$set$perturbed"); done
  queue train_asr.sh --config "$conf/training.$1.yaml" --features "$conf/features_sp.yaml" \
    --start "${start_of[$1]}" --folds "${folds_of[$1]}" --start-folds "${start_has_folds[$1]}" \
    --tokens "dump/tokens/asr_$1" "$lang" "${speech[@]}" "$data/$valid" "dump/fbank/$valid" \
    "exp/asr_$1"
}

if stage 3 "ASR pretraining"; then
  for name in $pretrainings; do train_recogniser "$name"; done
  run_queue
fi

if stage 4 "ASR fine-tuning"; then
  for name in $finetunings; do train_recogniser "$name"; done
  run_queue
fi

if stage 5 "Language models"; then
  texts=()
  for set in $lm_sets; do texts+=("$data/$set"); done
  for lm in $lms; do
    queue train_lm.sh --type "$lm" --config "$conf/lm.yaml" --units "$lm_units" \
      --folds "${lm_folds[$lm]}" "$lang" "${texts[@]}" "$data/valid" "exp/lm/$lm"
  done
  run_queue
fi

if stage 6 "N-best decoding"; then
  for source in $sources; do for set in ${recognised_sets[$source]}; do
    queue decode_asr.sh --config "$conf/source.$source.yaml" --features "$conf/features.yaml" \
      --lm "${lm_of[$source]}" --bias "${bias_of[$source]}" --valid "${tuned_on[$source]}" \
      --fbank "${fbank_of[$source]}" --folded "${folded_parts[$source]}" --folds "$asr_folds" \
      --shard-size "$asr_shard_size" --source "exp/sources/$source" \
      "${model_of[$source]}" "$lang" "$data/$set" "exp/hyps/$source/$set"
  done; done
  run_queue
fi

if stage 7 "LM rescoring"; then
  for set in ${recognised_sets[rescored]-}; do
    queue rescore.sh --lm "${lm_of[rescored]}" --arpa "$arpa" --given "$given" \
      --folded "${folded_parts[rescored]}" --folds "$asr_folds" --rescorer exp/sources/rescored \
      "$lang" "$data/valid" "exp/hyps/$first_pass/valid" \
      "$data/$set" "exp/hyps/$first_pass/$set" "exp/hyps/rescored/$set"
  done
  run_queue
fi

if stage 8 "Acoustic feature dump"; then
  for set in ${encoder:+$sets}; do
    queue dump_encoder.sh --fbank "${fbank_of[$encoder]}" \
      "exp/sources/$encoder/model" "$lang" "$data/$set" "dump/encoder/$set"
  done
  run_queue
fi

if stage 9 "Word graphs"; then
  for input in $inputs; do for set in ${graph_sets[$input]}; do
    queue make_graphs.sh --config "$conf/input.$input.yaml" \
      "$lang" "$data/$set" "exp/graphs/$input/$set"
  done; done
  run_queue
fi

# train_system OUT_ROOT NETWORK_ROOT [OPTIONS]   Trains $system with $seed.
train_system() {
  queue train_slu.sh --config "$conf/system.$system.yaml" --name "$system" --seed "$seed" \
    --embeddings-config "$conf/embeddings.yaml" --embeddings exp/embeddings \
    --networks "$2/${networks_of[$system]}" "${@:3}" \
    "$lang" "$data/train" "$data/valid" "$1/$system/seed$seed"
}

# Held-out templates, and the sets split off a small corpus, are scored first and then put back, for
# the other sets and the packed model. $refit is `none`, `all`, or `best` if there is no other set.
refit_system() {
  train_system exp/refit/slu exp/refit/networks --put-back "$put_back" \
    --fold-networks "exp/networks/${networks_of[$system]}" \
    --tuned-as "${valid_is_learnt:+exp/slu/$system/seed$seed}"
}

if stage 10 "SLU training"; then
  held_out=(--optional "$data/templates.json")
  for set in $put_back_sets; do held_out+=(--in "$data/$set"); done
  [[ ! $put_back ]] || queue_step --name put_back --version 2 --in "$lang" "${held_out[@]}" \
    --out "$put_back" -- slu put-back "$data" '{out}'
  for system in $systems; do for seed in $seeds; do
    case $refit in
      none) train_system exp/slu exp/networks --put-back "$put_back" ;;
      all) train_system exp/slu exp/networks && refit_system ;;
      best) train_system exp/slu exp/networks ;;
    esac
  done; done
  run_queue
fi

# for_each_decode FUNCTION   Calls it with $model, $input, $set and $decode set.
for_each_decode() {
  for system in $systems; do for seed in $seeds; do for input in ${inputs_of[$system]}; do
    for set in ${decoded_sets[$system/$input]}; do
      model=${scored_by[$set]}/$system/seed$seed decode=exp/slu/$system/seed$seed/decode_$input/$set
      "$1"
    done
  done; done; done
}

if stage 11 "Decoding"; then
  decode_one() {
    local graphs=exp/graphs/$input/$set
    [[ $input != transcript ]] || graphs=''
    queue decode_slu.sh --input "$input" --graphs "$graphs" --shard-size "$shard_size" \
      --encoder "${encoder:+dump/encoder/$set}" "$model" "$data/$set" "$decode"
  }
  for_each_decode decode_one
  run_queue
fi

if stage 12 "Scoring"; then
  results=()
  add_result() { results+=("$data/$set" "$decode"); }
  for_each_decode add_result
  for input in $inputs; do for set in ${graph_sets[$input]}; do
    results+=("$data/$set" "exp/graphs/$input/$set")
  done; done
  queue score.sh --config "$conf/report.yaml" --link true "$lang" "${results[@]}" exp/scores
  run_queue
  $dry_run || [[ ! -f exp/RESULTS.md ]] || cat exp/RESULTS.md
fi

if stage 13 "Packing" && [[ $systems ]]; then
  choose_best
  [[ $refit != best ]] || refit_system
  queue pack.sh --input "$input" --config "$conf/front_end.yaml" --weights "$pack_weights" \
    --encoder "${encoder:+dump/encoder/train}" "$final/$system/seed$seed" exp/model
  run_queue
  show_example
fi
