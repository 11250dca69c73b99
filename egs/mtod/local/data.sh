#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [language=es] [domain=weather] [sources=alarm,reminder]
set -euo pipefail

options=() sources=()
for option in "${@:3}"; do
  if [[ $option == sources=* ]]; then
    IFS=, read -ra sources <<< "${option#*=}"
  else
    options+=("$option")
  fi
done

slu prepare mtod "$1" "$2" "${options[@]}"
for domain in "${sources[@]}"; do
  slu prepare mtod "$1" "$2/sources/$domain" "${options[@]}" "domain=$domain"
done
