#!/usr/bin/env bash
# Usage: run_steps.sh WORK_DIR [HEADING STEP...]...
#
# Runs what is missing or stale of each step, as jobs on the step's queue from cmd.sh.
set -euo pipefail

work=$1
shift

while (($#)); do
  plan=$(slu plan "$work" "$@")
  [[ $plan ]] || break
  read -r used step queue jobs at_once gpus nodes <<< "$plan"

  if [[ $queue == here ]]; then
    for ((job = 1; job <= jobs; job++)); do
      slu task "$work" "$step" "$job"
    done
  else
    options=(--max-jobs-run "$at_once")
    ((gpus == 0)) || options+=(--gpu "$gpus")
    ((nodes == 1)) || options+=(--num-nodes "$nodes")
    ${!queue} "${options[@]}" JOB=1:"$jobs" "$work/exp/log/$step.JOB.log" \
      slu task "$work" "$step" JOB
  fi

  shift "$used"
done
