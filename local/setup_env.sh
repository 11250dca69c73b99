#!/usr/bin/env bash
# Usage: setup_env.sh [RECIPE_DIR]
#
# Builds .venv from requirements.txt, unless it is current or the user has an environment active.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
# shellcheck source=../path.sh
. "${1:-$root}/path.sh"

if [[ ${VIRTUAL_ENV-} || $SLU_ENV != "$venv" ]]; then
  if ! command -v slu > /dev/null; then
    echo "The active environment $SLU_ENV has no slu. Deactivate it to have one built, or run:" >&2
    echo "  pip install -e ${root@Q}'[asr]'" >&2
    exit 1
  fi
  exit 0
fi

cd "$root"
wanted=$(cat requirements.txt pyproject.toml <(pwd) | cksum)
is_current() { [[ -f $venv/.built && $(< "$venv/.built") == "$wanted" ]]; }
is_current && exit 0

exec {lock}> "$venv.lock"
flock "$lock"
is_current && exit 0

echo "Building the environment in $venv (about 7 GB)" >&2
uv=$(command -v uv || echo "$venv.uv/bin/uv")
if [[ ! -x $uv ]]; then
  python3 -m venv --clear "$venv.uv"
  "$venv.uv/bin/pip" install --quiet uv==0.14.0
fi
"$uv" venv --quiet --allow-existing --python '>=3.12,<3.14' "$venv"
"$uv" pip install --quiet --python "$venv" --compile-bytecode --requirement requirements.txt
"$uv" pip install --quiet --python "$venv" --no-deps --reinstall --editable .
echo "$wanted" > "$venv/.built"
