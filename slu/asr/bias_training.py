"""Training of the class trigram model from labelled sentences."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from slu.asr.bias import measure_rate
from slu.asr.bias_counts import Sentence, count
from slu.domain.items import Item
from slu.domain.locate import locate
from slu.domain.ontology import Ontology
from slu.domain.text import tokens


def train(
    directory: Path,
    labelled: Iterable[tuple[str, Sequence[Item]]],
    ontology: Ontology,
    drafted: Iterable[str] = (),
) -> None:
    """Write the pruned counts. `drafted` names the slots whose lists came from utterances."""
    sentences = []
    for text, items in labelled:
        words = tokens(text, ontology.language)
        spans = locate(items, words, ontology).spans
        sentences.append(Sentence(words, [(*span[:2], span.label.slot or "") for span in spans]))
    counts = count(sentences, ontology)
    counts.drafted = sorted(drafted)
    measure_rate(counts, sentences, ontology).save(directory)
