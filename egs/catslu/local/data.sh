#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [domain=map] [pretrain=DIR]
set -euo pipefail

options=()
for option in "${@:3}"; do
  [[ $option == pretrain=* ]] || options+=("$option")
done
slu prepare catslu "$1" "$2" "${options[@]}"

for option in "${@:3}"; do
  [[ $option != pretrain=* ]] || bash "$SLU_ROOT/local/add_pretraining_data.sh" "${option#*=}" "$2"
done
