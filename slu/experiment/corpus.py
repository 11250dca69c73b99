"""Which corpora a run reads, and where their prepared sets go.

A work directory remembers the corpora that it was given. `data/` is for the prepared sets, unless
the user's own are there: then it is only read, and the prepared ones go to `dump/data/`.
"""

import hashlib
import os
from itertools import islice
from pathlib import Path

import msgspec

from slu.experiment.config import CorpusSettings
from slu.experiment.fingerprints import contents, differences
from slu.experiment.staleness import COMMAND
from slu.experiment.stamps import Stamp, entry_of, portable
from slu.files import read_lines, replacing
from slu.installation import ROOT

DATA = Path("data")
SPARE = Path("dump/data")
_MEMORY = ".corpus.json"
_SAMPLE = 200


class Choice(msgspec.Struct):
    """A run's corpora, as absolute paths. `origin` says who chose them.

    It is `user` for `--corpus` or `--config`, `data` for the user's own data/, and `recipe` for the
    recipe's `corpus.path`, which was `recipe_paths` then. `options` are those of the command line.
    `sample` stands for some lines of data/train/text as they were prepared.
    """

    origin: str
    corpora: list[str]
    options: dict[str, str]
    recipe_paths: list[str]
    data: str = str(DATA)
    sample: list[str] = []

    def remember(self, work: Path) -> None:
        """Store paths so that a copy of the work directory reads its own corpus."""
        paths = [portable(path.removeprefix(f"{work}/")) for path in self.corpora]
        with replacing(work / _MEMORY) as temporary:
            temporary.write_bytes(msgspec.json.encode(msgspec.structs.replace(self, corpora=paths)))


def _absolute(paths: list[str], work: Path, recipe: Path) -> list[str]:
    roots = {"$SLU_RECIPE": recipe, "RECIPE": recipe, "$SLU_ROOT": ROOT, "SLU_ROOT": ROOT}
    split = (path.partition("/") for path in paths)
    return [str(Path(roots[a], c) if a in roots else work / (a + b + c)) for a, b, c in split]


def recall(work: Path, recipe: Path, recipe_paths: list[str]) -> Choice | None:
    """Return the last run's choice. A released work directory has it in the stamp of data/."""
    if (work / _MEMORY).exists():
        last = msgspec.json.decode((work / _MEMORY).read_bytes(), type=Choice)
        return msgspec.structs.replace(last, corpora=_absolute(last.corpora, work, recipe))
    stamp = Stamp.read(work / DATA)
    match stamp and stamp.settings.get(COMMAND):
        case ["bash", _, corpus, _, *options] if corpus:
            corpora = _absolute([corpus], work, recipe)
            origin = "recipe" if corpora == _in_recipe(recipe_paths, recipe) else "user"
            return Choice(origin, corpora, dict(o.split("=", 1) for o in options), recipe_paths)
    return None


def _in_recipe(paths: list[str], recipe: Path) -> list[str]:
    return [str((recipe / Path(path).expanduser()).resolve()) for path in paths]


def line_digests(table: Path) -> list[str]:
    lines = read_lines(table) if table.is_file() else ()
    return [hashlib.sha256(line.encode()).hexdigest()[:8] for _, line in lines]


def sample_of(table: Path) -> list[str]:
    digests = line_digests(table)
    return list(islice(digests, 0, None, len(digests) // _SAMPLE + 1))


def has_own_train(data: Path, sample: list[str]) -> bool:
    """Tell whether data/train is the user's own, and not one that we prepared, edited or not."""
    train, stamp = data / "train", Stamp.read(data)
    if not train.is_dir():
        return False
    if not stamp or data.is_symlink() or train.is_symlink():
        return True
    ours = {n.removeprefix("train/"): f for n, f in stamp.outputs.items() if n.startswith("train/")}
    now = contents(train, ours)
    if not ours or "text" not in differences(ours, now):
        return not ours
    if not sample:
        return now.keys() <= set(differences(ours, now))
    # A few lines may agree by chance, such as `train000001 hello`.
    return len(set(sample) & set(line_digests(train / "text"))) < len(sample) / 10


def _is_in_the_way(corpora: list[str], data: Path) -> bool:
    """Tell whether a corpus in data/ could be taken for a set, or be replaced along with one."""
    stamp, root = Stamp.read(data), data.resolve()
    ours = {entry_of(name) for name in stamp.outputs} if stamp else set()
    inside = [path for path in map(Path, corpora) if path.is_relative_to(root)]
    return any(path.is_dir() or path.relative_to(root).parts[0] in ours for path in inside)


def choose(
    settings: CorpusSettings,
    recipe_paths: list[str],
    given: list[Path],
    options: dict[str, str],
    work: Path,
    recipe: Path,
) -> Choice:
    """Choose the corpora. `settings` has the `--config` files in it, and `recipe_paths` has not."""
    data, last = work / DATA, recall(work, recipe, recipe_paths)
    is_own = has_own_train(data, last.sample if last else [])
    is_new = is_own and not (last and last.data == str(SPARE))
    choice = Choice("recipe", _in_recipe(settings.paths, recipe), options, recipe_paths)
    if given or settings.paths != recipe_paths:
        choice.origin, choice.corpora = "user", list(map(str, given)) or choice.corpora
    elif last and last.origin != "recipe" and last.recipe_paths == recipe_paths and not is_new:
        choice.origin, choice.corpora = last.origin, last.corpora
    elif is_own:
        choice.origin, choice.corpora = "data", [str(data)]
    elif not choice.corpora and (shared := os.environ.get("SLU_CORPORA")):
        found = Path(shared, settings.name or recipe.name)
        choice.corpora = [str(found.resolve())] * found.exists()
    if last and not given and choice.origin != "recipe" and choice.corpora == last.corpora:
        known = {name: value for name, value in last.options.items() if name in settings.options}
        choice.options = known | options
    is_taken = is_own or data.is_symlink() or _is_in_the_way(choice.corpora, data)
    if is_taken or choice.origin == "data":
        choice.data = str(SPARE)
    elif last:
        choice.sample = last.sample
    return choice


def keeps_data(choice: Choice, work: Path, recipe: Path) -> bool:
    """Tell whether the sets were prepared from a corpus that is out of reach now."""
    last = recall(work, recipe, choice.recipe_paths)
    if not last or not last.corpora or not (work / choice.data / "train").is_dir():
        return False
    is_gone = choice.corpora == last.corpora and not all(map(os.path.exists, last.corpora))
    return (is_gone or not choice.corpora) and choice.options.items() <= last.options.items()
