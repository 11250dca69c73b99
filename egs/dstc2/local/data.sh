#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR url=URL. With an empty CORPUS, the release is fetched from URL.
set -euo pipefail

corpus=$1
if [[ ! $corpus ]]; then
  corpus=downloads/dstc2
  mkdir -p "$corpus"
  for archive in dstc2_traindev.tar.gz dstc2_test.tar.gz; do
    [[ -f $corpus/$archive ]] && continue
    if ! curl --fail --location --no-progress-meter --output "$corpus/.$archive" --url "${3#url=}/$archive"; then
      echo "Fetch ${3#url=}/$archive another way, and give its directory as --corpus." >&2
      exit 1
    fi
    mv "$corpus/.$archive" "$corpus/$archive"
  done
fi
slu prepare dstc2 "$corpus" "$2"
