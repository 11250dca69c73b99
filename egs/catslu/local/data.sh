#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [domain=map]
set -euo pipefail

if [[ ! $1 ]]; then
  echo "CATSLU comes from the challenge's organisers: https://sites.google.com/view/CATSLU/home" >&2
  echo "Unpack it, and give the directory that holds catslu_traindev/ as --corpus." >&2
  exit 1
fi
slu prepare catslu "$@"
