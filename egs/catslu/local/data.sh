#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [domain=map]
set -euo pipefail

slu prepare catslu "$@"
