"""Stage 1: from a corpus in any known format to `data/<set>/` and `data/lang/`."""

import importlib
import inspect
import logging
from collections.abc import Mapping
from pathlib import Path

from slu.corpora import conll, records
from slu.corpora.datadir import SETS, Corpus, DataDir, write_turns
from slu.corpora.repair import back_up, keys_of, split_off, write_subset
from slu.corpora.setfiles import find_sets
from slu.corpora.summary import summarise
from slu.corpora.validation import Tables, require_usable
from slu.domain.ontology import FILE, Ontology
from slu.errors import InputError, suggest
from slu.files import write_lines

log = logging.getLogger(__name__)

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
}
KALDI, AUTO = "kaldi", "auto"


def format_of(source: Path) -> str:
    """The format that a file's name, or a directory's files, stand for."""
    if source.suffix.lower() in (".yaml", ".yml") or (source / "domain.yaml").exists():
        return "domain"
    if any((source / name).is_file() for name in ("text", "train/text")):
        return KALDI
    train = find_sets(source, (*records.SUFFIXES, *conll.SUFFIXES))["train"]
    suffix = train.suffix.lower()
    if suffix not in (*records.SUFFIXES, *conll.SUFFIXES):
        raise InputError(f"{train}: save it as .csv, .tsv, .jsonl or .conll, in UTF-8.")
    is_records = records.is_markup(train) if suffix == ".txt" else suffix in records.SUFFIXES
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


def prepare(
    name: str, source: Path, output: Path, options: Mapping[str, str], ontology_file: Path | None
) -> None:
    if not source.exists():
        raise InputError(f"there is no corpus at {source}.")
    if name == AUTO and (name := format_of(source)) == "domain":
        options = {}
    in_place = name == KALDI and source.resolve() == output.resolve()
    if not in_place and any((output / folder).exists() for folder in (*SETS, "lang")):
        raise InputError(f"{output} already holds data. Move it, or name another directory.")
    ontology = Ontology.load(ontology_file) if ontology_file else None
    if name == KALDI:
        language = options.get("language", "en")
        if not ontology and (source / "lang" / FILE).exists():
            ontology = Ontology.load(source / "lang")
        _copy_sets(source, output, in_place)
    else:
        corpus = read_corpus(name, source, options)
        language, ontology = corpus.language, ontology or corpus.ontology
        for set_name, turns in corpus.sets.items():
            write_turns(output / set_name, turns)
            require_usable(output / set_name)
            tables = Tables(output / set_name)
            if any(tables.faults()):
                write_subset(tables, keys_of(tables), output / set_name)
    is_scored = any((output / set_name).is_dir() for set_name in ("dev", "test"))
    wanted = ["valid"] if is_scored else ["valid", "dev"]
    if missing := [set_name for set_name in wanted if not (output / set_name).is_dir()]:
        if in_place:
            log.info("the whole training set is kept in %s", back_up(Tables(output / "train")))
        split_off(output / "train", missing)
    if not ontology:
        labels = DataDir(output / "train").semantic.values()
        ontology = Ontology.draft(language, (item for items in labels for item in items))
        log.info("drafted an ontology from the training labels, with every slot open")
    if not (output / "lang" / FILE).exists():
        ontology.save(output / "lang")
    summary = list(summarise(output))
    write_lines(output / "summary.txt", summary)
    log.info("%s", "\n".join(summary))


def _copy_sets(source: Path, output: Path, in_place: bool) -> None:
    """`source` is one data directory, or holds `train/` and any of the other sets."""
    tables_found = sorted([*source.glob("*/text"), *source.glob("*/utt2spk")])
    folders = {path.parent.name: path.parent for path in tables_found if path.parent.name[0] != "."}
    folders = folders or {"train": source}
    if "train" not in folders or (in_place and folders["train"] == source):
        raise InputError(f"{source} has no train/ directory.")
    for folder in folders.values():
        require_usable(folder)
    for name, folder in folders.items():
        tables = Tables(folder)
        if in_place and not any(tables.faults()):
            continue
        if in_place:
            back_up(tables)
        # Kaldi's relative paths start at the recipe, which holds data/.
        roots = [folder, folder.parent, folder.parent.parent]
        recordings = tables.rows.get("wav.scp", {})
        for key, path in recordings.items():
            files = (root / path for root in roots if not path.endswith("|"))
            recordings[key] = next((str(file.absolute()) for file in files if file.is_file()), path)
        write_subset(tables, keys_of(tables), output / name)
