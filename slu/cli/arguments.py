"""Arguments that several steps share."""

from argparse import ArgumentParser
from pathlib import Path

from slu.installation import ROOT
from slu.schema import convert, read_yaml


def add_config(parser: ArgumentParser, holds: str, flag: str = "--config") -> None:
    parser.add_argument(flag, type=Path, metavar="YAML", help=f"holds the keys of {holds}")


def settings[T](path: Path | None, kind: type[T], **overrides: object) -> T:
    """Read a settings file, or with none give the defaults."""
    return convert((read_yaml(path) if path else {}) | overrides, kind, path or "the settings")


def shared_file(name: str) -> Path:
    """Locate a file from the current directory, or else among the installation's own."""
    return Path(name) if Path(name).exists() or not (ROOT / name).exists() else ROOT / name
