"""Stage 1: from a corpus in any known format to `data/<set>/` and `data/lang/`."""

import importlib
import inspect
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from slu.corpora import conll, kaldi, records
from slu.corpora.completion import complete, require_vacant
from slu.corpora.datadir import GENERATED, UNTRANSCRIBED, Corpus, list_sets, write_turns
from slu.corpora.domainfile import DomainFile
from slu.corpora.merge import Part, merge_parts
from slu.corpora.repair import put_in_order
from slu.corpora.setfiles import find_sets, set_in_name
from slu.corpora.sheets import is_unicode_text
from slu.corpora.validation import require_usable
from slu.domain.languages import language_code
from slu.domain.ontology import FILE, Ontology
from slu.domain.templates import load_grammars
from slu.errors import InputError, suggest
from slu.schema import convert, read_yaml

# Each module has `read(path, **options) -> Corpus`.
READERS = {
    "aishell": "slu.corpora.aishell",
    "an4": "slu.corpora.an4",
    "catslu": "slu.corpora.catslu",
    "coffee": "slu.corpora.coffee",
    "conll": "slu.corpora.conll",
    "domain": "slu.corpora.generator",
    "dstc2": "slu.corpora.dstc2",
    "records": "slu.corpora.records",
    "mtod": "slu.corpora.mtod",
    "pizza": "slu.corpora.pizza",
    "slurp": "slu.corpora.slurp",
}
KALDI, AUTO = "kaldi", "auto"
_DOMAIN_FILE = "domain.yaml"
# These formats can hold any language, and say nothing of it.
_ANY_LANGUAGE = ("records", "conll")


def format_of(source: Path) -> str:
    """Return the format that a file's name, or a directory's files, stand for."""
    if source.suffix.lower() in (".yaml", ".yml") or (source / _DOMAIN_FILE).exists():
        return "domain"
    if kaldi.is_kaldi(source):
        return KALDI
    files = find_sets(source, (*records.SUFFIXES, *conll.SUFFIXES))
    formats = {_format_of_file(path): path for path in files.values()}
    if len(formats) > 1:
        names = " and ".join(path.name for path in formats.values())
        raise InputError(f"{source}: {names} differ in format. Give each as a --corpus of its own.")
    return next(iter(formats))


def _format_of_file(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix not in (*records.SUFFIXES, *conll.SUFFIXES):
        raise InputError(
            f"{path}: save it as .csv, .tsv, .xlsx, .jsonl or .conll. "
            "For another toolkit's domain, use slu new --from."
        )
    is_text = suffix == ".txt" and not is_unicode_text(path)
    is_records = records.is_markup(path) if is_text else suffix in records.SUFFIXES
    return "records" if is_records else "conll"


def read_corpus(name: str, source: Path, options: Mapping[str, str]) -> Corpus:
    if name not in READERS:
        raise InputError(f"there is no corpus format '{name}'. {suggest(name, [*READERS, KALDI])}")
    read = importlib.import_module(READERS[name]).read
    known = list(inspect.signature(read).parameters)[1:]
    for option in options.keys() - set(known):
        raise InputError(f"the {name} reader has no option '{option}'. {suggest(option, known)}")
    corpus: Corpus = read(source, **options)
    return corpus


def _write_sets(corpus: Corpus, output: Path, is_generated: bool) -> None:
    for name, turns in corpus.sets.items():
        # `complete` fills the text that is missing, or removes the table if all of it is.
        for turn in turns:
            if turn.text is None:
                turn.text, turn.tables[UNTRANSCRIBED] = "", ""
            if is_generated:
                turn.tables[GENERATED] = ""
        write_turns(output / name, turns)
        require_usable(output / name)
        put_in_order(output / name)


def _import(name: str, source: Path, output: Path, options: Mapping[str, str]) -> Part:
    """Write a corpus's sets as they are."""
    corpus = read_corpus(name, source, options)
    require_vacant(output, corpus.sets)
    _write_sets(corpus, output, is_generated=name == "domain")
    language = options.get("language") if name in _ANY_LANGUAGE else corpus.language
    return Part(str(source), list_sets(output), corpus.ontology, language, grammars=corpus.grammars)


def _import_kaldi(source: Path, output: Path, language: str | None) -> Part:
    directories = kaldi.find_directories(source)
    kaldi.require_apart(output, directories)
    require_vacant(output, directories)
    kaldi.copy_sets(directories, output)
    ontology = Ontology.load(source / "lang") if (source / "lang" / FILE).exists() else None
    return Part(str(source), list_sets(output), ontology, language, grammars=load_grammars(source))


def _files_beside_domain(folder: Path) -> list[Path]:
    """Return the files of labelled sentences in a folder that holds a domain file."""
    domain = folder / _DOMAIN_FILE
    value_lists = convert(read_yaml(domain), DomainFile, domain).files(folder)
    return [
        path
        for path in sorted(folder.iterdir())
        if path.suffix.lower() in (*records.SUFFIXES, *conll.SUFFIXES)
        and (path.suffix.lower() != ".txt" or set_in_name(path))
        and path not in value_lists
        and not path.name.startswith(".")
    ]


def _prepare_together(
    folder: Path, files: list[Path], output: Path, language: str | None, ontology: Ontology | None
) -> None:
    """Merge a domain file's generated sentences with the files beside it."""
    with TemporaryDirectory() as temporary:
        parts = [_import("domain", folder, Path(temporary, "0"), {})]
        for number, path in enumerate(files, 1):
            reader = records if format_of(path) == "records" else conll
            sets = reader.read_files({set_in_name(path) or "train": path})
            _write_sets(Corpus("", sets), part := Path(temporary, str(number)), is_generated=False)
            parts.append(Part(str(path), list_sets(part), None, language))
        for part_read in parts if ontology else ():
            part_read.ontology = ontology
        merge_parts(parts, output)


def prepare(
    name: str, source: Path, output: Path, options: Mapping[str, str], ontology_file: Path | None
) -> None:
    """Write the corpus at `source`, which is only read, as data directories under `output`."""
    if not source.exists():
        raise InputError(f"there is no corpus at {source}.")
    if language := options.get("language"):
        options = {**options, "language": (language := language_code(language))}
    if name == AUTO and (name := format_of(source)) == "domain":
        options = {}
    ontology = Ontology.load(ontology_file) if ontology_file else None
    if name == "domain" and source.is_dir() and (files := _files_beside_domain(source)):
        _prepare_together(source, files, output, language, ontology)
        return
    if name == KALDI:
        part = _import_kaldi(source, output, language)
    else:
        part = _import(name, source, output, options)
    complete(output, ontology or part.ontology, part.language, grammars=part.grammars)
