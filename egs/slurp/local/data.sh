#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [shots=FILE]
set -euo pipefail

slu prepare slurp "$@"
