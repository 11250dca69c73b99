#!/usr/bin/env bash
# Usage: rescore.sh [options] LANG_DIR VALID_DIR VALID_NBEST_DIR DATA_DIR NBEST_DIR OUT_DIR
#
# Rescores a set's n-best lists, with weights that are chosen on those of VALID_DIR.
#
#   --lm DIR             an LSTM from train_lm.sh
#   --arpa FILE          an ARPA model
#   --given NAME         a source under each set's hyps/, whose 1-best joins the lists
#   --hyps DIR           holds NAME/SET/, for a set that lacks it (default: exp/hyps)
#   --rescorer DIR       where the weights are packed with the models (default: OUT_DIR_rescorer)
#   --folded lm          for the set `train`, take the LSTM from its folds
#   --folds N            how many folds it has (default: 2)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="lm arpa given hyps rescorer folded folds"
lm='' arpa='' given='' hyps=exp/hyps rescorer='' folded='' folds=2
parse_options 6 "$@"
lang=${args[0]} valid=${args[1]} valid_lists=${args[2]} data=${args[3]} lists=${args[4]}
rescorer=${rescorer:-${out}_rescorer} cmd=${cmd:-${decode_cmd:-slu job}}

find_given() {
  best=${given:+$1/hyps/$given}
  [[ ! $best || -e $best ]] || best=$hyps/$given/${1##*/}
}

find_given "$valid"
queue_step --name rescorer --cmd "$cmd" --version 1 --in "$lang" --in "$valid_lists" \
  --in "$valid/text" --in "$lm" --in "$arpa" --in "$best" --out "$rescorer" -- \
  slu make-rescorer --lang "$lang" ${lm:+--lm "$lm"} ${arpa:+--arpa "$arpa"} \
  ${best:+--given "$best"} "$valid_lists" "$valid/text" '{out}'

find_given "$data"
[[ $folded && ${data##*/} == train ]] || folds=1
split_into "$folds"
for k in "${!shards[@]}"; do
  fold=''
  ((folds == 1)) || fold=${lm}_fold$((k + 1))
  queue_step --name rescore --cmd "$cmd" --version 1 --in "$lang" --in "$rescorer" --in "$lists" \
    --in "$data/utt2spk" --in "$fold" --in "$best" --out "${shards[k]}" -- \
    slu rescore --lang "$lang" ${fold:+--lm "$fold"} ${best:+--given "$best"} \
    --shard $((k + 1)) "$folds" "$rescorer" "$data" "$lists" '{out}'
done
queue_merge merge_nbest '' merge-nbest
finish
