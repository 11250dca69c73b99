#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR
set -euo pipefail

slu prepare an4 "$@"
