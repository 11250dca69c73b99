#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [noise=none]
set -euo pipefail

corpus=$1 out=$2 noise=${3:-noise=none}
noise=${noise#noise=}

slu prepare coffee "$corpus" "$out" others="$SLU_ROOT/conf/general_en.yaml"

if [[ $noise != none ]]; then
  # run.sh renames OUT_DIR to data.
  slu add-noise "$corpus"/data/noise/kitchen.* "$noise" "$out/test" "$out/test" --home data/test
fi
