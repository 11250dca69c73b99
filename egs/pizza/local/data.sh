#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [train=dev]
#
# Merges sentences from domain.yaml with the corpus. With train=none, none of its orders is learnt.
set -euo pipefail

corpus=$1 out=$2 work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

slu prepare pizza "$corpus" "$work/real" "${@:3}"
cat "$work/real/lang/ontology.yaml" "$(dirname "${BASH_SOURCE[0]}")/../domain.yaml" \
  > "$work/real/lang/domain.yaml"
slu prepare domain "$work/real/lang/domain.yaml" "$work/generated"
slu merge-data "$out" "$work/generated" "$work/real"
