#!/usr/bin/env bash
here=$(dirname "${BASH_SOURCE[0]}")
exec "$here/../../run.sh" --recipe "$here" "$@"
