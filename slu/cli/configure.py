"""Check run.sh's options and configuration, and print them as shell assignments."""

import os
import re
import shlex
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import msgspec

from slu.errors import InputError, suggest
from slu.experiment.config import Config, load_config
from slu.experiment.run import Run

_NUMBERS = ("stage", "stop-stage", "nj", "ngpu", "nodes")
_LISTS = ("seeds", "systems")
_PATHS = ("corpus", "work-dir", "config")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("root", metavar="ROOT", type=Path, help="holds run.sh and conf/")
    parser.add_argument("recipe", metavar="RECIPE_DIR", type=Path)
    parser.add_argument("options", nargs=REMAINDER, help="those of run.sh")


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    """`--stop-stage 3`, `--stop_stage 3` and `--stop-stage=3` are the same."""
    pairs, rest = [], list(words)
    while rest:
        name, equals, value = rest.pop(0).partition("=")
        if not name.startswith("--"):
            raise InputError(f"'{name}' is no option. Put a list in quotes: --seeds \"1 2 3\".")
        if not equals and (not rest or rest[0].startswith("--")):
            raise InputError(f"{name} needs a value.")
        pairs.append((name[2:].replace("_", "-"), value if equals else rest.pop(0)))
    return pairs


def _overrides(options: dict[str, str], own: dict[str, str]) -> dict[str, Any]:
    overrides: dict[str, Any] = {"corpus": {"options": {}}}
    spelt = {name.replace("_", "-"): name for name in own}
    for name, value in options.items():
        if name in _NUMBERS:
            overrides[name.replace("-", "_")] = value
        elif name in _LISTS:
            overrides[name] = list(dict.fromkeys(re.findall(r"[^\s,]+", value)))
        elif name in spelt:
            overrides["corpus"]["options"][spelt[name]] = value
        elif name not in _PATHS:
            raise InputError(
                f"unknown option --{name}. {suggest(name, [*_NUMBERS, *_LISTS, *_PATHS, *spelt])}"
            )
    return overrides


def _corpus(given: str | None, config: Config, recipe: Path) -> str:
    if given:
        return str(Path(given).expanduser().resolve())
    if config.corpus.path:
        return str((recipe / Path(config.corpus.path).expanduser()).resolve())
    shared = Path(os.environ.get("SLU_CORPORA", ""), config.corpus.name or recipe.name)
    return str(shared.resolve()) if os.environ.get("SLU_CORPORA") and shared.exists() else ""


def _command(root: Path, recipe: Path, pairs: list[tuple[str, str]]) -> str:
    """The call, less what depends on the machine and does not change the result."""
    words = [
        str(recipe.relative_to(root) / "run.sh") if recipe.is_relative_to(root) else "./run.sh"
    ]
    for name, value in pairs:
        if name == "config":
            path = Path(value).resolve()
            words += [
                "--config",
                str(path.relative_to(root)) if path.is_relative_to(root) else path.name,
            ]
        elif "/" in value and name not in _PATHS:
            words += [f"--{name}", "PATH"]
        elif name not in ("stage", "stop-stage", "nj", "corpus", "work-dir"):
            words += [f"--{name}", value]
    return shlex.join(words)


def run(args: Namespace) -> None:
    root, recipe, pairs = args.root.resolve(), args.recipe.resolve(), _pairs(args.options)
    named = [Path(value) for name, value in pairs if name == "config"]
    # A recipe's own files can be named from anywhere: --config conf/paper.yaml.
    found = [
        next((f for f in (path, recipe / path, root / path) if f.exists()), path) for path in named
    ]
    files = [recipe / "conf/recipe.yaml", *found]
    options = dict(pairs)
    own = load_config(root / "conf", files, {}).corpus.options
    config = load_config(root / "conf", files, _overrides(options, own))
    work = Path(options.get("work-dir") or recipe).expanduser().resolve()
    if "JOB" in str(work):
        raise InputError(f"job commands replace JOB with a number, so it cannot be in {work}.")
    record = Run(
        config,
        str(recipe),
        _corpus(options.get("corpus"), config, recipe),
        _command(root, recipe, pairs),
    )
    variables = {
        "work": work,
        "stop_stage": config.stop_stage,
        "record": msgspec.json.format(msgspec.json.encode(record), indent=1).decode(),
    }
    print("\n".join(f"{name}={shlex.quote(str(value))}" for name, value in variables.items()))
