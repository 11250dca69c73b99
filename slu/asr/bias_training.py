"""Training of the class trigram model from labelled sentences."""

import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from slu.asr.bias import measure_rate
from slu.asr.bias_counts import END, START, Counts, Ngram, Sentence, count
from slu.domain.items import Item
from slu.domain.locate import locate
from slu.domain.ontology import Ontology
from slu.domain.text import tokens
from slu.values.labels import locate_labels
from slu.values.reader import slot_reader

_PHRASES = 2000


def _add_typed(counts: Counts, sentences: Sequence[Sentence], ontology: Ontology) -> Counts:
    """Add the n-grams of each typed slot's grammar, between the words that it stands between.

    Each counts once, so that they are possible without outweighing what was seen.
    """
    seen, language = {ngram for ngram, _ in counts.ngrams}, ontology.language
    added: set[Ngram] = set()
    for name, slot in ontology.typed.items():
        before, after = set(), set()
        for sentence in sentences:
            marked = [START, *sentence.words, END]
            before |= {marked[start] for start, _, own in sentence.values if own == name}
            after |= {marked[end + 1] for _, end, own in sentence.values if own == name}
        # A word that was pruned stays out.
        before, after = (
            {w for w in side if (w,) in seen or w == START} for side in (before, after)
        )
        reader, rng = slot_reader(slot, language), random.Random(name)
        phrases = filter(None, (reader.derive(rng) for _ in range(_PHRASES)))
        for words in {tuple(tokens(text, language)) for text, _ in phrases} - {()}:
            added.update(words[k : k + n] for n in (1, 2, 3) for k in range(len(words) - n + 1))
            added.update((word, *words[:n]) for word in before for n in (1, 2))
            added.update((*words[-n:], word) for word in after for n in (1, 2))
    return replace(counts, ngrams=sorted([*counts.ngrams, *((each, 1) for each in added - seen)]))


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
        typed = [item for item in items if item.slot in ontology.typed]
        spans = locate([item for item in items if item not in typed], words, ontology).spans
        taken = {at for start, end, _ in spans for at in range(start, end)}
        found = locate_labels(typed, words, ontology).spans
        spans += [span for span in found if taken.isdisjoint(range(*span[:2]))]
        values = sorted((*span[:2], span.label.slot or "") for span in spans)
        sentences.append(Sentence(words, values))
    counts = _add_typed(count(sentences, ontology), sentences, ontology)
    counts.drafted = sorted(drafted)
    measure_rate(counts, sentences, ontology).save(directory)
