"""run.sh's command line."""

import re
import shlex
from pathlib import Path
from typing import Any

from slu.errors import InputError, suggest
from slu.experiment.config import Config, load_config
from slu.installation import ROOT

_NUMBERS = ("stage", "stop-stage", "nj", "ngpu", "nodes")
_LISTS = ("seeds", "systems")
_PATHS = ("corpus", "work-dir", "config")
_FLAGS = ("dry-run", "force")
_WITHOUT_EFFECT_ON_RESULTS = ("stage", "stop-stage", "nj", "corpus", "work-dir", *_FLAGS)


def _pairs(words: list[str]) -> list[tuple[str, str]]:
    """Pair each option with its value. `--a-b 3`, `--a_b 3` and `--a-b=3` are the same."""
    pairs, rest = [], list(words)
    while rest:
        written, equals, value = rest.pop(0).partition("=")
        if not written.startswith("--"):
            raise InputError(f"'{written}' is no option. Put a list in quotes: --seeds \"1 2 3\".")
        name = written[2:].replace("_", "-")
        if not equals and rest and not rest[0].startswith("--"):
            value = rest.pop(0)
        elif not equals and name in _FLAGS:
            value = "true"
        elif not equals:
            raise InputError(f"{written} needs a value.")
        if name in _FLAGS and value not in ("true", "false"):
            raise InputError(f"{written} stands alone, or takes true or false.")
        pairs.append((name, value))
    return pairs


class Options:
    def __init__(self, recipe: Path, words: list[str]) -> None:
        self.recipe, self.pairs = recipe, _pairs(words)
        self._last = dict(self.pairs)
        self.work = Path(self._last.get("work-dir") or recipe).expanduser().resolve()
        if "JOB" in str(self.work):
            raise InputError(
                f"job commands replace JOB with a number, so it cannot be in {self.work}."
            )
        self.corpora = [Path(each).expanduser().resolve() for each in self.values("corpus") if each]

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.pairs if name == option]

    def flag(self, name: str) -> bool:
        return self._last.get(name) == "true"

    def corpus_options(self, known: dict[str, str]) -> dict[str, str]:
        """Return those of the recipe's own options that the command line sets."""
        spelt = {name.replace("_", "-"): name for name in known}
        ours = [*_NUMBERS, *_LISTS, *_PATHS, *_FLAGS]
        for name in self._last.keys() - {*ours, *spelt}:
            raise InputError(f"unknown option --{name}. {suggest(name, [*ours, *spelt])}")
        return {spelt[name]: value for name, value in self._last.items() if name in spelt}

    def config(self) -> Config:
        """Read the recipe's configuration, with the `--config` files and the options over it."""
        # A recipe's own files can be named from anywhere: --config conf/paper.yaml.
        found = [
            next((each for each in (path, self.recipe / path, ROOT / path) if each.exists()), path)
            for path in map(Path, self.values("config"))
        ]
        overrides: dict[str, Any] = {}
        for name, value in self._last.items():
            if name in _NUMBERS:
                overrides[name.replace("-", "_")] = value
            elif name in _LISTS:
                overrides[name] = list(dict.fromkeys(re.findall(r"[^\s,]+", value)))
        return load_config(ROOT / "conf", [self.recipe / "conf/recipe.yaml", *found], overrides)

    def command(self) -> str:
        """Return the call, less what depends on the machine or does not change the result."""
        is_ours = self.recipe.is_relative_to(ROOT)
        words = [str(self.recipe.relative_to(ROOT) / "run.sh") if is_ours else "./run.sh"]
        for name, value in self.pairs:
            if name == "config":
                path = Path(value).resolve()
                shown = path.relative_to(ROOT) if path.is_relative_to(ROOT) else path.name
                words += ["--config", str(shown)]
            elif name not in _WITHOUT_EFFECT_ON_RESULTS:
                words += [f"--{name}", "PATH" if "/" in value else value]
        return shlex.join(words)
