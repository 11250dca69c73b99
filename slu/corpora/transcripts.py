"""Text for logged utterances, which have hypotheses and labels but no transcript."""

import logging
from datetime import datetime
from pathlib import Path

from slu.corpora.datadir import LEARNING_SETS, UNTRANSCRIBED, DataDir
from slu.domain.items import Item
from slu.domain.locate import is_spoken, locate
from slu.domain.ontology import Ontology
from slu.domain.quantities import FIXED_NOW
from slu.domain.text import join, tokens, too_long
from slu.graph.sources import Evidence, read_source
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import write_table
from slu.losses import report_loss
from slu.values.labels import locate_labels

log = logging.getLogger(__name__)

_LATTICE_PATHS = 20
# Searching by grammar is slow, so in later hypotheses a value must stand as it is written.
_MOST_SEARCHED = 5


def _sentences(evidence: Evidence) -> list[str]:
    if isinstance(evidence, WordGraph):
        return [join(path) for path, _ in evidence.nbest(_LATTICE_PATHS)]
    return [hypothesis.text for hypothesis in evidence]


def best_hypothesis(
    hypotheses: list[str], items: list[Item], ontology: Ontology, now: datetime = FIXED_NOW
) -> str:
    """Return the first hypothesis of those that hold the most labelled values."""
    wanted = sum(is_spoken(item, ontology) for item in items)
    best, most = "", -1
    for rank, text in enumerate(each for each in hypotheses if not too_long(len(tokens(each)))):
        if not (words := tokens(text, ontology.language)):
            continue
        if rank < _MOST_SEARCHED:
            located = locate_labels(items, words, ontology, now, is_hypothesis=True)
        else:
            located = locate(items, words, ontology)
        if len(located.spans) > most:
            best, most = text, len(located.spans)
        if most == wanted:
            break
    return best


def fill_transcripts(directory: Path, ontology: Ontology) -> None:
    """Put a hypothesis in `text` for each utterance of the table `untranscribed`.

    Labels help to choose it only in `train` and `valid`, since elsewhere that would raise the
    scores. A set to score that has no transcript at all gets no `text`.
    """
    data, is_learnt = DataDir(directory), directory.name in LEARNING_SETS
    if not data.untranscribed:
        return
    if not is_learnt and not data.transcripts:
        (directory / "text").unlink()
        (directory / UNTRANSCRIBED).unlink()
        return
    sources = [read_source(path) for path in data.sources.values()]
    filled = {}
    for key in data.untranscribed:
        if found := [text for source in sources for text in _sentences(source.get(key, ()))]:
            items = data.semantic.get(key, []) if is_learnt else []
            filled[key] = best_hypothesis(found, items, ontology, data.now.get(key, FIXED_NOW))
    if is_learnt:
        report_loss(
            len(data.untranscribed) - len(filled),
            len(data.text),
            f"of {directory.name} have neither a transcript nor a hypothesis",
            "Give their sentences, or your recogniser's output for them.",
        )
    write_table(directory / "text", data.text | filled)
    log.info("%s: a hypothesis stands in for %d missing transcripts", directory.name, len(filled))
