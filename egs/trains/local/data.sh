#!/usr/bin/env bash
# Usage: data.sh DOMAIN_YAML OUT_DIR
set -euo pipefail

slu prepare domain "$@"
