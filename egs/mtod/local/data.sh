#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [language=es]
set -euo pipefail

if [[ ! $1 ]]; then
  echo "MTOD is released with Schuster et al. 2019, 'Cross-lingual Transfer Learning for" >&2
  echo "Multilingual Task Oriented Dialog'. Give the directory that holds es/ as --corpus." >&2
  exit 1
fi
slu prepare mtod "$@"
