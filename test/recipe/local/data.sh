#!/usr/bin/env bash
set -euo pipefail
slu prepare auto "$@"
