# shellcheck shell=bash
# Puts `slu` and the steps of local/ on PATH. Every cluster job sources this file, so it does nothing else.

SLU_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]:-$0}")" && pwd)

if [[ ${VIRTUAL_ENV-} ]]; then
  SLU_ENV=$VIRTUAL_ENV
elif [[ ${CONDA_PREFIX-} && (${CONDA_DEFAULT_ENV-} != base || -x $CONDA_PREFIX/bin/slu) ]]; then
  # Conda activates its base environment by itself, so that one counts only if it has slu.
  SLU_ENV=$CONDA_PREFIX
else
  SLU_ENV=$SLU_ROOT/.venv
fi

[[ $PATH == "$SLU_ENV/bin:$SLU_ROOT/local:"* ]] || PATH=$SLU_ENV/bin:$SLU_ROOT/local:$PATH
export PATH SLU_ROOT SLU_ENV
