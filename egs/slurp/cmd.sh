# shellcheck shell=bash
# shellcheck source=../../cmd.sh
. "$(dirname "${BASH_SOURCE[0]:-$0}")/../../cmd.sh"
