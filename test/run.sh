#!/usr/bin/env bash
# Usage: test/run.sh [--slow] [pytest's arguments]
#
# Runs the quick tests, or with --slow those on real corpora, clean installs, Slurm and kills.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
bash local/setup_env.sh
# shellcheck source=../path.sh
. ./path.sh

tier="not slow"
if [[ ${1-} == --slow ]]; then
  tier=slow
  shift
fi
# The tests start `slu` thousands of times, and each start would compile its modules again.
unset PYTHONDONTWRITEBYTECODE
OMP_NUM_THREADS=1 exec python -m pytest -m "$tier" -n logical --maxprocesses 4 --dist loadfile "$@"
