"""Where run.sh, conf/ and the recipes are: in the checkout, or inside the installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "share" if (_PACKAGE / "share").is_dir() else _PACKAGE.parent
