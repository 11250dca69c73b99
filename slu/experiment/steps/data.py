"""Stage 1."""

from pathlib import Path

from slu.corpora.domainfile import DomainFile
from slu.experiment.run import DATA, LANG, NotApplicableError, Run
from slu.experiment.stamps import Stamp
from slu.experiment.task import COMMAND, OUTPUT, Task
from slu.schema import convert, read_yaml


def _is_domain(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.is_file()


def _named_files(path: Path) -> list[Path]:
    """The value lists and lexicon that a domain or ontology file names."""
    return convert(read_yaml(path), DomainFile, path).files(path.parent) if _is_domain(path) else []


def tasks(run: Run) -> list[Task]:
    options = [f"{name}={value}" for name, value in run.config.corpus.options.items()]
    if (DATA / "train").is_dir() and not Stamp.read(DATA):
        if (DATA / "valid").is_dir() and LANG.is_dir():
            raise NotApplicableError("data/ is your own, and is used as it is")
        language = [option for option in options if option.startswith("language=")]
        return [
            Task.of(
                Path("exp/own_data"), ["slu", "prepare", "kaldi", DATA, DATA, *language], [DATA]
            )
        ]
    if not run.corpus and _came_from_a_corpus(options):
        raise NotApplicableError("no corpus is given, so data/ is used as it is")
    script = run.resolve("local/data.sh")
    sources = [Path(run.corpus)] if run.corpus else []
    own = [run.resolve("ontology.yaml")]
    named = [file for path in [*sources, *own] for file in _named_files(path)]
    command = ["bash", script, run.corpus, OUTPUT, *options]
    task = Task.of(DATA, command, [script, *sources], [*own, *named], version=2)
    if run.corpus.startswith(tuple(run.homes().values())) and not _is_domain(Path(run.corpus)):
        task.homes = {}  # wav.scp may point into a corpus that moves along with the recipe.
    return [task]


def _came_from_a_corpus(options: list[str]) -> bool:
    """Whether data/ came from a corpus that was given, with these options."""
    stamp = Stamp.read(DATA)
    match stamp and stamp.settings[COMMAND]:
        case ["bash", _, corpus, _, *used]:
            return bool(corpus) and used == options
    return False
