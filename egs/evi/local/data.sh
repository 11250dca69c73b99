#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [language=en] [logs=true]
#
# Lays out what a user with this domain would have: a domain file, its value lists, and logged
# turns. With logs=false, only the turns of dev are there.
set -euo pipefail

corpus=$1 out=$2 language=en logs=true
for option in "${@:3}"; do declare "$option"; done
here=$(dirname "${BASH_SOURCE[0]}") folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

case $language in
  en) cp "$here/../domain.yaml" "$folder" ;;
  pl) cp "$here/../domain.pl.yaml" "$folder/domain.yaml" ;;
  *) echo "There are templates for en and pl. Write domain.$language.yaml, and add it here." >&2 && exit 1 ;;
esac
python "$here/convert.py" "$corpus" "$language" "$folder"
[[ $logs == true ]] || rm "$folder"/{train,valid}.jsonl
slu prepare auto "$folder" "$out"
