"""Stage 1."""

from pathlib import Path

from slu.corpora.domainfile import DomainFile
from slu.experiment.run import DATA, LANG, NotApplicableError, Run
from slu.experiment.stamps import Stamp
from slu.experiment.steps.training import ENCODERS, encoder_dir
from slu.experiment.task import OUTPUT, Task
from slu.schema import convert, read_yaml


def _named_files(path: Path) -> list[Path]:
    """The value lists and lexicon that a domain or ontology file names."""
    is_domain = path.suffix.lower() in (".yaml", ".yml") and path.is_file()
    return convert(read_yaml(path), DomainFile, path).files(path.parent) if is_domain else []


def _encoders(run: Run) -> list[Task]:
    """Copies of Hugging Face models, so that no later stage needs the network."""
    encoders = (
        getattr(run.config.system(n).settings, "encoder", None) for n in run.config.selected()
    )
    folders = {each.model: encoder_dir(run, each.model) for each in encoders if each}
    return [
        Task.of(folder, ["slu", "fetch-encoder", name, OUTPUT], [])
        for name, folder in folders.items()
        if folder.is_relative_to(ENCODERS)
    ]


def tasks(run: Run) -> list[Task]:
    try:
        return _preparation(run) + _encoders(run)
    except NotApplicableError:
        if found := _encoders(run):
            return found
        raise


def _preparation(run: Run) -> list[Task]:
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
    if not run.corpus and Stamp.read(DATA) and _prepared_from(options):
        raise NotApplicableError("no corpus is given, so data/ is used as it is")
    script = run.resolve("local/data.sh")
    sources = [Path(run.corpus)] if run.corpus else []
    own = [run.resolve("ontology.yaml")]
    named = [file for path in [*sources, *own] for file in _named_files(path)]
    command = ["bash", script, run.corpus, OUTPUT, *options]
    return [Task.of(DATA, command, [script, *sources], [*own, *named])]


def _prepared_from(options: list[str]) -> bool:
    """Whether data/ came from a corpus that was given, with these options."""
    stamp = Stamp.read(DATA)
    words = stamp.settings["the command"] if stamp else []
    return bool(words[2]) and words[4:] == options
