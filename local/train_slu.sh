#!/usr/bin/env bash
# Usage: train_slu.sh [options] LANG_DIR TRAIN_DIR VALID_DIR OUT_DIR
#
# Trains an SLU system with its embeddings and networks, and tunes it on VALID_DIR.
#
#   --config YAML        the keys of an entry of the catalogue, such as `base: crf_lf_ee`
#                        (default: the linker). Its `inputs` are those to tune for
#   --name NAME          what to call the system
#   --seed N             (default: 1)
#   --graphs DIR         holds INPUT/SET/ (default: exp/graphs)
#   --encoder DIR        holds each set's acoustic features (default: dump/encoder)
#   --networks DIR       where the networks go (default: OUT_DIR_networks)
#   --fold-networks DIR  the folds' networks of an earlier call, to use in place of new ones
#   --embeddings DIR     where the embeddings go (default: OUT_DIR_embeddings)
#   --embeddings-config YAML   the keys of embeddings
#   --put-back DIR       sentences that were held out (slu put-back), to learn from too
#   --tuned-as DIR       a system whose tuning is taken over, since VALID_DIR has been learnt
#   --ngpu N             train the networks on GPUs (default: 0)
set -euo pipefail
# shellcheck source=steps.sh
. "${SLU_ROOT:-$(dirname "$0")/..}/local/steps.sh"

options="config name seed graphs encoder networks fold_networks embeddings embeddings_config"
options+=" put_back tuned_as ngpu"
config='' name='' seed=1 graphs=exp/graphs encoder=dump/encoder networks='' embeddings=''
fold_networks='' embeddings_config='' put_back='' tuned_as='' ngpu=${SLU_NGPU:-0}
parse_options 4 "$@"
lang=${args[0]} train=${args[1]} valid=${args[2]}
networks=${networks:-${out}_networks} embeddings=${embeddings:-${out}_embeddings}
gpu=(--cmd "${cmd:-${cuda_cmd:-slu job}}" --gpu $((ngpu > 0)))

version=1 train_on='' train_sets='' tuned_inputs=''
members=0 folds=0 bilm_size=0 is_acoustic=false network_files=() network_keys=''
# A run asks once for each system, however many seeds it has.
known=${SLU_QUEUE:+$SLU_SCRATCH/${config//\//_}.sh}
if [[ -f $known ]]; then
  described=$(< "$known")
else
  described=$(slu describe-system ${config:+--config "$config"})
  [[ ! $known ]] || echo "$described" > "$known"
fi
eval "$described"
$is_acoustic || encoder=''
common=(${config:+--config "$config"} --graphs "$graphs" ${encoder:+--encoder "$encoder"})

# reads DATA_DIR INPUT...   Adds a set's tables, and its utterances from those inputs, to `inputs`.
reads() {
  local table input
  inputs+=(--in "$1/semantic" --in "${encoder:+$encoder/${1##*/}}")
  for table in text tags group_tags context utt2spk now; do inputs+=(--optional "$1/$table"); done
  for input in "${@:2}"; do
    [[ $input == transcript ]] || inputs+=(--in "$graphs/$input/${1##*/}")
  done
}
inputs=(--in "$lang") beside=${train%"${train##*/}"}
read -ra learnt <<< "$train_on"
read -ra tuned <<< "$tuned_inputs"
reads "$train"
for set in $train_sets; do
  [[ $set == train ]] && set=$train || set=$beside$set
  reads "$set" "${learnt[@]}"
done
reads "$valid" "${learnt[@]}"

vectors=''
if ((bilm_size > 0)); then
  vectors=$embeddings/bilm$bilm_size/vectors.txt
  queue_step --name embeddings "${gpu[@]}" --training --version 2 --settings "$embeddings_config" \
    --in "$lang" --in "$train/text" --out "${vectors%/*}" -- \
    slu train-embeddings ${embeddings_config:+--config "$embeddings_config"} --size "$bilm_size" \
    --table "$train/text" --device '{device}' "$lang" '{out}'
fi

# train_network OUT_DIR [OPTIONS]   Systems that agree on network_keys can share their networks.
train_network() {
  queue_step --name networks "${gpu[@]}" --training --version 8 --settings "$config" "${keys[@]}" \
    "${inputs[@]}" "${network_files[@]/#/--in=}" --in "$vectors" --out "$1" "${back_in[@]}" -- \
    slu train-tagger "${common[@]}" "${back[@]}" "${@:2}" ${vectors:+--vectors "$vectors"} \
    --device '{device}' "$lang" "$train" "$valid" '{out}'
}
use_network() {
  parts+=(--part "$1")
  weights+=(--in "$1/vocabulary.json" --in "$1/weights.safetensors" --in "$1/network.onnx")
}
parts=() weights=() keys=() back=(${put_back:+--put-back "$put_back"}) back_in=(--in "$put_back")
for key in $network_keys; do keys+=("--key=$key"); done
for ((k = 1; k <= members; k++)); do
  network=$networks/seed$seed own=$seed
  ((k == 1)) || network+=_member$k own=$((1000 * k + seed))
  train_network "$network" --seed "$own"
  use_network "$network"
done
# The folds only give the linker's trees their evidence, and do without what is put back.
back=() back_in=()
for ((k = 1; k <= folds; k++)); do
  network=${fold_networks:-$networks}/seed${seed}_fold${k}of$folds
  [[ $fold_networks ]] || train_network "$network" --seed $((1000 * k + seed)) --fold "$k" "$folds"
  use_network "$network"
done

reads "$valid" "${tuned[@]}"
queue_step --name systems --cmd "${cmd:-${train_cmd:-slu job}}" --version "$version" \
  --settings "$config" "${inputs[@]}" "${weights[@]}" --optional "${beside}templates.json" \
  --in "$put_back" --in "${tuned_as:+$tuned_as/model.json}" --out "$out" -- \
  slu train-system "${common[@]}" ${name:+--name "$name"} --seed "$seed" "${parts[@]}" \
  ${put_back:+--put-back "$put_back"} ${tuned_as:+--tuned-as "$tuned_as"} \
  "$lang" "$train" "$valid" '{out}'
finish
