# shellcheck shell=bash
# What the step scripts and run.sh share: their options, and the queue of steps.

if ! command -v slu > /dev/null; then
  # shellcheck source=../path.sh
  . "$(dirname "${BASH_SOURCE[0]}")/../path.sh"
fi

die() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^set /s/^# \?//p' "$0"; }

# parse_options LEAST "$@"
# Sets the variable that each option names, as Kaldi's parse_options.sh does, and leaves the other
# words in `args`. The script lists its own options in `options`; all have --cmd and --nj.
parse_options() {
  local least=$1 variable
  shift
  args=() nj=${SLU_NJ-} cmd=${cmd-}
  while (($#)); do
    case $1 in
      --help | -h)
        usage
        echo "  --cmd CMD            runs the jobs (default: that of cmd.sh, or else slu job)"
        echo "  --nj N               the most jobs at a time (default: this machine's cores)"
        exit 0
        ;;
      --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
      --*)
        variable=${1#--} variable=${variable//-/_}
        [[ " cmd nj ${options-} " == *" $variable "* ]] || die "unknown option $1. --help lists them."
        (($# > 1)) || die "$1 needs a value."
        printf -v "$variable" %s "$2"
        shift 2
        ;;
      *)
        [[ $1 == / ]] || set -- "${1%/}" "${@:2}"
        args+=("$1")
        shift
        ;;
    esac
  done
  nj=${nj:-$(env -u OMP_NUM_THREADS nproc)}
  [[ $nj =~ ^[1-9][0-9]*$ ]] || die "--nj takes a number of jobs, not '$nj'."
  if ((${#args[@]} < ${least%+})) || [[ $least != *+ && ${#args[@]} != "$least" ]]; then
    usage >&2
    exit 1
  fi
  out=${args[-1]}
  unset 'args[-1]'
}

# queue_step [--name NAME] [--cmd CMD] [--gpu N] [--nodes N] ARGUMENTS_OF_SLU_STEP...
# Notes a step for run_queue. With no --cmd it will run on this machine.
queue_step() {
  if [[ ! ${SLU_QUEUE-} && ! ${own_queue-} ]]; then
    own_queue=$(mktemp -d)/queue
  fi
  printf '%s\0' "$#" "$@" >> "${SLU_QUEUE:-$own_queue}"
}

# run_queue [LOG_DIR]
# Runs the stale steps of the queue, in as few job arrays as their order allows.
run_queue() {
  local queue=${SLU_QUEUE:-${own_queue-}} logs=${1:-exp/log} array name jobs gpus nodes submit
  [[ -s $queue ]] || return 0
  [[ $logs == /* ]] || logs=$PWD/$logs
  [[ $logs != *JOB* ]] || die "job commands replace JOB with a number, so it cannot be in $logs."
  [[ ! ${SLU_DRY_RUN-} ]] || slu plan "$queue" "$logs" || exit
  while [[ ! ${SLU_DRY_RUN-} ]]; do
    array=$(slu plan --nj "$nj" "$queue" "$logs") || exit
    [[ $array ]] || break
    read -r name jobs gpus nodes submit <<< "$array"
    if [[ ! $submit ]]; then
      slu task "$logs/$name.json" 1 || exit
      continue
    fi
    local flags=(--max-jobs-run "$nj")
    ((gpus == 0)) || flags+=(--gpu "$gpus")
    ((nodes == 1)) || flags+=(--num-nodes "$nodes")
    # Kaldi's job scripts look for path.sh and conf/ where they are started.
    (cd "${SLU_RECIPE:-.}" &&
      $submit "${flags[@]}" JOB=1:"$jobs" "$logs/$name.JOB.log" slu task "$logs/$name.json" JOB) ||
      exit
  done
}

# Ends a step script. Under run.sh's `queue` its steps wait for the others of their stage.
finish() {
  [[ ! ${SLU_QUEUE-} ]] || return 0
  trap '[[ ! ${own_queue-} ]] || rm -r "${own_queue%/*}"' EXIT
  run_queue "$(dirname "$out")/log/${out##*/}"
}

# Sets `shards` to the directories for a set of COUNT parts. A single part is the output itself.
split_into() {
  local parent=. k
  [[ $out != */* ]] || parent=${out%/*}
  shards=()
  for ((k = 1; k <= $1; k++)); do shards+=("$parent/split_${out##*/}/$k"); done
  (($1 > 1)) || shards=("$out")
}

# split_set DATA_DIR SIZE
# Does so for parts of about SIZE utterances. Their number does not depend on --nj.
split_set() {
  local lines=0
  [[ $2 =~ ^[1-9][0-9]*$ ]] || die "--shard-size takes a number of utterances, not '$2'."
  [[ ! -f $1/utt2spk ]] || lines=$(wc -l < "$1/utt2spk")
  split_into $(((lines + $2 - 1) / $2))
}

# queue_merge NAME CMD COMMAND [ARGUMENTS...]
# Joins the shards into the output, if there are several.
queue_merge() {
  ((${#shards[@]} > 1)) || return 0
  queue_step --name "$1" --cmd "$2" "${shards[@]/#/--in=}" --out "$out" -- \
    slu "$3" "${shards[@]}" '{out}' "${@:4}"
}

# follow_recordings DATA_DIR
# Sets `recordings` to the inputs of a step that reads the set's audio. They are digests of its
# content, so that copying a corpus redoes nothing but those.
follow_recordings() {
  local digests=${SLU_DIGESTS:-${out}_recordings}/${1##*/}
  queue_step --name recordings --cmd "${cmd:-${train_cmd:-slu job}}" --version 2 \
    --recordings "$1/wav.scp" --out "$digests" -- slu digest-recordings "$1/wav.scp" '{out}'
  # shellcheck disable=SC2034
  recordings=(--in "$digests" --optional "$1/segments" --optional "$1/utt2spk")
}
