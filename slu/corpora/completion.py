"""The last step of preparation: held-out sets, the ontology and the summary."""

import logging
import os
import re
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from slu.corpora import origin
from slu.corpora.datadir import GENERATED, LEARNING_SETS, SETS, DataDir, list_sets
from slu.corpora.origin import Origin
from slu.corpora.repair import split_off
from slu.corpora.summary import summarise
from slu.corpora.transcripts import fill_transcripts
from slu.domain.items import Item
from slu.domain.languages import family
from slu.domain.ontology import Ontology
from slu.domain.templates import Grammar, save_grammars
from slu.errors import InputError
from slu.files import write_lines

log = logging.getLogger(__name__)

DEFAULT_LANGUAGE = "en"
_ARPABET = re.compile("(A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])[012]?")
_SUMMARY = "summary.txt"
# With this many real sentences, a few more are not worth a second training.
_SMALL = 2000


def require_vacant(output: Path, set_names: Iterable[str] = ()) -> None:
    """Raise if anything, even a broken link, has a name that would be written in `output`."""
    names = (*SETS, *set_names, "lang", _SUMMARY, origin.FILE)
    if any(os.path.lexists(output / name) for name in names):
        raise InputError(f"{output} already holds data. Move it, or name another directory.")


def training_items(directory: Path) -> list[Item]:
    """Return the labels of `train`, or none if there is no such set."""
    train = directory / "train"
    labels = DataDir(train).semantic.values() if train.is_dir() else []
    return [item for items in labels for item in items]


def _split_missing_sets(output: Path, preferred: Collection[str]) -> list[str]:
    """Split `valid` off `train` if it is missing, and `dev` if there is no set to score."""
    sets = {name: DataDir(path) for name, path in list_sets(output).items()}
    if not (train := sets.get("train")):
        return []
    real = train.speakers.keys() - train.generated
    is_scored = any(
        (name in SETS or data.semantic) and not (real and data.generated)
        for name, data in sets.items()
        if name not in LEARNING_SETS
    )
    # Sentences split off a generated set would be in it again.
    missing = [
        name
        for name in (["valid"] if is_scored or not real else ["valid", "dev"])
        if name not in sets
    ]
    if missing:
        split_off(train.path, missing, preferred or real or train.speakers.keys())
    return missing


def _require_ipa(ontology: Ontology) -> None:
    """Refuse ARPAbet, whose phones would never match those of any other word."""
    phones = {p for each in ontology.pronunciations.values() for one in each for p in one}
    if family(ontology.language) != "zh" and any(map(_ARPABET.fullmatch, phones)):
        raise InputError(
            "the pronunciations are in ARPAbet. Write them in IPA, as `espeak-ng --ipa` prints it, "
            "with spaces between the phones."
        )


def _put_back(output: Path, split: list[str]) -> list[str]:
    """Return the split-off sets, if they are text and `train` is small enough to miss them."""
    if not split or any((output / "train" / name).exists() for name in ("wav.scp", "feats.scp")):
        return []
    train = DataDir(output / "train")
    return split if len(train.speakers.keys() - train.generated) < _SMALL else []


def complete(
    output: Path,
    ontology: Ontology | None,
    language: str | None,
    preferred: Collection[str] = (),
    grammars: Sequence[Grammar] = (),
) -> None:
    """Split off the missing sets, and write the ontology, `origin.json` and the summary.

    Sets are split from the `preferred` utterances, or else from the real ones if there are any.
    With no ontology, one is drafted in `language`.
    """
    split = _split_missing_sets(output, preferred)
    is_drafted = ontology is None
    if ontology is None:
        ontology = Ontology.draft(language or DEFAULT_LANGUAGE, training_items(output))
        log.info("drafted an ontology from the training labels, with every slot open")
    _require_ipa(ontology)
    ontology.save(output / "lang")
    save_grammars(output, list(grammars))
    generated = []
    for name, path in list_sets(output).items():
        fill_transcripts(path, ontology)
        if (data := DataDir(path)).generated == data.speakers.keys():
            generated.append(name)
            (path / GENERATED).unlink()
    Origin(
        split, generated, is_drafted, is_drafted and not language, _put_back(output, split)
    ).save(output)
    summary = list(summarise(output))
    if any(slot.type for slot in ontology.slots.values()):
        from slu.values.reader import coverage_note

        summary += filter(None, [coverage_note(ontology.language)])
    write_lines(output / _SUMMARY, summary)
    log.info("%s", "\n".join(summary))
