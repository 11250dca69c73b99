# shellcheck shell=bash
# Stage 1's functions. run.sh sources this file.
# shellcheck disable=SC2154

# prepare_corpus CORPUS OUT_DIR [FLAG]   Runs the recipe's local/data.sh on one corpus.
prepare_corpus() {
  local command=(bash "$recipe/local/data.sh" "$1" '{out}' "${corpus_options[@]}") flags=("${@:3}")
  local option ontology=$recipe/ontology.yaml
  if [[ $1 == "$work/data" || $1 == "$(realpath -m data)" ]]; then
    command=(env slu prepare kaldi "$1" '{out}')
    for option in "${corpus_options[@]}"; do [[ $option != language=* ]] || command+=("$option"); done
    [[ ! -f $ontology ]] || command+=(--ontology "$ontology")
  fi
  # wav.scp may point into a corpus that moves along with the recipe.
  [[ $1 == *.y*ml ]] || flags+=(--pinned)
  queue_step --name data --version 5 "${flags[@]}" --in "$1" --optional "$ontology" --out "$2" -- \
    "${command[@]}"
}

# Prepares the corpora, each alone, and merges them if there are several. Then it chooses
# the default models for their language.
prepare_data() {
  local n parts=()
  configure start
  if [[ $corpus_origin == none ]]; then
    :
  elif ((${#corpora[@]} <= 1)); then
    prepare_corpus "${corpora[0]-}" "$data" --shared
  else
    for n in "${!corpora[@]}"; do
      parts+=("dump/corpora/$((n + 1))")
      prepare_corpus "${corpora[n]}" "${parts[n]}"
    done
    queue_step --name data --version 1 --shared "${parts[@]/#/--in=}" --out "$data" -- \
      slu merge-data '{out}' "${parts[@]}"
  fi
  run_queue
  [[ ! $recognisers_to_fetch$encoders_to_fetch$synthesised_sets ]] || configure models
  for n in $voices_to_fetch; do
    queue_step --name download --out "dump/voices/$n" -- slu fetch-model --voice "$n" '{out}'
  done
}

# fetch_model NAME [OPTIONS]   Copies a pretrained model, so that no job needs the network.
fetch_model() {
  queue_step --name download --out "dump/models/$1" -- slu fetch-model "${@:2}" "$1" '{out}'
}

# synthesise SET   Speaks a set's text, or makes a new set from the sentences of a domain file.
synthesise() {
  local source=${sentences_of[$1]-} out=$data/$1 flags=() voice
  if [[ ! $source ]]; then
    # A set that has recordings of its own keeps them.
    [[ -d $out && (! -e $out/wav.scp || -d $out/speech) ]] || return 0
    source=$out out=$out/speech flags=(--in "$source/text" --in "$data/lang" --link wav.scp)
  fi
  for voice in $voices_to_fetch; do flags+=(--in "dump/voices/$voice"); done
  # espeak-ng carries state from one utterance to the next, so each set gets a new process.
  queue_step --name synthesis --cmd "$train_cmd" --version 2 --settings "$conf/voices.$1.yaml" \
    "${flags[@]}" --out "$out" -- env slu synthesise --config "$conf/voices.$1.yaml" \
    --lang "$data/lang" --home "$out" "$source" '{out}'
}
