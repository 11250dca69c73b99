# shellcheck shell=bash
# What run.sh does before its first stage, and the functions that its stages call.
# It reads the options, checks that nothing is missing, and locks and enters the work directory.
# `slu configure` sets the variables that run.sh loops over.
# shellcheck disable=SC2154

recipe=$here
[[ -f $recipe/conf/recipe.yaml ]] || recipe=$here/egs/navigation
if [[ ${1-} == --recipe ]]; then
  recipe=$(cd "$2" && pwd)
  shift 2
fi
recipe=$(cd "$recipe" && pwd -P) run_options=("$@") run_from=$PWD

for word in "$@"; do
  if [[ $word == --help || $word == -h ]]; then
    sed -n '2,/^set /{/shellcheck/d;s/^# \?//p}' "$0"
    printf '\nStages:\n'
    sed -n 's/^if stage \([0-9.]*\) "\([^"]*\)".*/  \1\t\2/p' "$0"
    exit 0
  fi
done

bash "$SLU_ROOT/local/setup_env.sh" "$recipe"
# shellcheck source=../path.sh
. "$recipe/path.sh"
# shellcheck source=../cmd.sh
. "$recipe/cmd.sh"
# shellcheck source=steps.sh
. "$SLU_ROOT/local/steps.sh"
unset SLU_QUEUE SLU_FORCE SLU_DRY_RUN SLU_STAGE
export SLU_RECIPE=$recipe PATH=$recipe/local:$SLU_ROOT/local:$PATH

configure() {
  local assignments
  assignments=$(cd "$run_from" && slu configure "$1" "$recipe" "${conf_path-.}" "${run_options[@]}") ||
    exit
  eval "$assignments"
}
configure check

SLU_SCRATCH=$(mktemp -d)
own_queue=$SLU_SCRATCH/queue stages_run=0
export SLU_SCRATCH SLU_FIRST_STAGE=$first_stage SLU_DIGESTS=dump/recordings
export SLU_NJ=$nj SLU_NGPU=$ngpu SLU_NODES=$nodes

end_run() {
  local code=$?
  if ((code == 0 && stages_run == 0)); then
    echo "run.sh: there is no stage from $first_stage to ${last_stage:-the last}." >&2
    code=1
  elif ((code == 0)); then
    (run_queue) || code=$?
  fi
  rm -rf "$SLU_SCRATCH"
  exit "$code"
}
trap end_run EXIT

if $dry_run; then
  export SLU_DRY_RUN=true
  conf=$SLU_SCRATCH/conf conf_path=$conf
  [[ -d $work ]] && cd "$work" || cd "$SLU_SCRATCH" || exit
else
  mkdir -p "$work/exp"
  cd "$work" || exit
  conf=exp/conf conf_path=$work/$conf
  exec {lock}> exp/.lock
  flock --nonblock "$lock" || die "another run is using $work. Wait, or give another --work-dir."
fi

# stage NUMBER TITLE
# Succeeds if the stage is among those chosen. Past the last of those, the run ends.
stage() {
  run_queue
  [[ ! $last_stage ]] || ((${1%.*} <= last_stage)) || exit 0
  ((${1%.*} >= first_stage)) || return 1
  export SLU_STAGE=${1%.*}
  ! $force || export SLU_FORCE=$SLU_SCRATCH
  stages_run=$((stages_run + 1))
  printf '%(%T)T Stage %s: %s\n' -1 "$1" "${2-}" >&2
}

# queue SCRIPT ARGUMENTS...
# Lets a step script's jobs wait for run_queue, to share job arrays with the rest of their stage.
# A script of the same name in the recipe's own local/ takes the place of ours, and runs at once.
queue() {
  if [[ ! -f $recipe/local/$1 ]]; then
    SLU_QUEUE=$own_queue bash "$SLU_ROOT/local/$1" "${@:2}" || exit
  elif $dry_run; then
    echo "  would run local/$*"
  else
    run_queue
    local shell=bash
    [[ ! -x $recipe/local/$1 ]] || shell='env'
    "$shell" "$recipe/local/$1" "${@:2}" || exit
  fi
}

# Sets the variables that depend on the data, such as `sets` and `inputs`.
read_sets() {
  run_queue
  configure sets
}

# Sets `system`, `seed` and `input` to those that do best on valid.
choose_best() {
  local best="${systems%% *} ${seeds%% *} transcript"
  if ! $dry_run || [[ -f exp/scores/results.json ]]; then
    best=$(slu best-system exp/scores/results.json) || exit
  fi
  # shellcheck disable=SC2034
  read -r system seed input <<< "$best"
}

show_example() {
  local sentence
  ! $dry_run || return 0
  sentence=$(sed -n '/^[^ ]* ./{s/^[^ ]* //p;q}' "$data/valid/text")
  printf '\nTry the packed model:\n  . %s\n  slu parse %s %s\n' \
    "${recipe@Q}/path.sh" "${work@Q}/exp/model" "${sentence@Q}"
}
