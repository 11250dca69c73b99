#!/usr/bin/env bash
# Usage: data.sh CORPUS OUT_DIR [language=es]
set -euo pipefail

slu prepare mtod "$@"
