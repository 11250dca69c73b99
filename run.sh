#!/usr/bin/env bash
# Usage: run.sh [options]
#
# Runs a recipe stage by stage. A rerun skips what is current and redoes what is stale.
#
#   --stage N          the first stage; earlier outputs are taken as given
#   --stop-stage N     the last stage
#   --systems "a b"    the systems to train, or "all" for the papers' whole tables
#   --seeds "1 2 3"    train each system once for each seed
#   --nj N             the most jobs at a time (default: this machine's cores)
#   --ngpu N           train on GPUs (default: 0); a recogniser uses N at once
#   --nodes N          train each recogniser on N nodes, with --ngpu on each (default: 1)
#   --corpus DIR       the corpus (default: $SLU_CORPORA/<recipe>)
#   --work-dir DIR     where data/, dump/ and exp/ go (default: the recipe's directory)
#   --config FILE      YAML laid over the recipe's conf/recipe.yaml; may be repeated
#
# Each key under corpus.options in conf/recipe.yaml is an option too, such as --domain music.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
recipe=$root/egs/navigation
if [[ ${1-} == --recipe ]]; then
  recipe=$(cd "$2" && pwd)
  shift 2
fi

for word in "$@"; do
  if [[ $word == --help || $word == -h ]]; then
    sed -n '2,/^set /s/^# \?//p' "$root/run.sh"
    printf '\nStages:\n'
    sed -n 's/^stage \([0-9]*\) "\([^"]*\)".*/  \1\t\2/p' "$root/run.sh"
    exit 0
  fi
done

bash "$root/local/setup_env.sh" "$recipe"
# shellcheck source=path.sh
. "$recipe/path.sh"
# shellcheck source=cmd.sh
. "$recipe/cmd.sh"

work='' stop_stage=0 record=''
settings=$(slu configure "$root" "$recipe" "$@")
eval "$settings"

mkdir -p "$work/exp"
exec {lock}> "$work/exp/.lock"
if ! flock --nonblock "$lock"; then
  echo "run.sh: another run is using $work. Wait for it, or give another --work-dir." >&2
  exit 1
fi
printf '%s\n' "$record" > "$work/exp/config.json"

# Kaldi's job scripts look for path.sh and conf/ where they are started.
cd "$recipe"
slu check "$work"

# stage NUMBER TITLE STEP...   The steps are in slu/experiment/steps/.
steps=()
stage() { steps+=("$1: $2" "${@:3}"); }

stage 1 "Prepare and validate data" data download synthesis recordings
stage 2 "Filterbank features, token list" features merge_features
stage 3 "ASR pretraining" pretrain
stage 4 "ASR fine-tuning" finetune
stage 5 "Language models" lm
stage 6 "N-best decoding" sources recognise merge_nbest
stage 7 "LM rescoring" rescorer rescore merge_rescored
stage 8 "Acoustic feature dump" encoder
stage 9 "Word graphs" graphs
stage 10 "SLU training" embeddings networks systems
stage 11 "Decoding" decode merge
stage 12 "Scoring" score
stage 13 "Packing" pack

bash "$root/local/run_steps.sh" "$work" "${steps[@]}"

if ((stop_stage >= 12)) && [[ -f $work/exp/RESULTS.md ]]; then
  cat "$work/exp/RESULTS.md"
fi
if ((stop_stage >= 13)) && [[ -d $work/exp/model ]]; then
  sentence=$(sed -n '/^[^ ]* ./{s/^[^ ]* //p;q}' "$work/data/valid/text")
  printf '\nTry the packed model:\n  . %s\n  slu parse %s %s\n' \
    "${recipe@Q}/path.sh" "${work@Q}/exp/model" "${sentence@Q}"
fi
