"""What training leaves: counts, from which the automata are smoothed when they are loaded."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import msgspec

from slu.concepts.anchors import Example
from slu.concepts.projection import project
from slu.concepts.segmentation import segment
from slu.concepts.segments import CLASS, CORE, FILLER, Segment
from slu.domain.items import DEFAULT_ACT, Item, format_items
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.files import write_lines
from slu.graph.wordgraph import Sentence

FILE = "concepts.json"
# In a pair of words, the start or the end of a part. In a pair of concepts, of the sentence.
EDGE = -1


class Counts(msgspec.Struct):
    """Concepts and words are referred to by their places in the first two lists."""

    concepts: list[Item]
    # With their frequencies.
    words: dict[str, float]
    # Concept, part, word, next word. Two edges stand for a value that its class explains.
    bigrams: list[tuple[int, int, int, int, float]]
    # For each kind of context: concept, next concept.
    sequences: dict[str, list[tuple[int, int, float]]]
    # Slot, the words heard, value.
    forms: list[tuple[str, str, str, float]]
    # The labels that the corpus tags, if it has tags.
    tagged: list[Item] | None = None

    def save(self, directory: Path) -> None:
        write_lines(directory / FILE, [msgspec.json.encode(self).decode()])

    @classmethod
    def load(cls, directory: Path) -> "Counts":
        try:
            return msgspec.json.decode((directory / FILE).read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"{directory / FILE} is damaged: {error}. Train again.") from None


def context_keys(context: Sequence[Item]) -> tuple[str, ...]:
    """The system's turn, from vague to exact: any turn, its acts, its acts with their slots."""
    if not context:
        return ("",)
    acts = " ".join(sorted({item.act for item in context}))
    return "", acts, format_items(sorted({item.label for item in context}, key=str))


class Sample(msgspec.Struct):
    """A training utterance. `heard` weighs the sentences to learn from, its own among them."""

    example: Example
    heard: dict[Sentence, float]
    context: Sequence[Item] = ()


def count(samples: Sequence[Sample], ontology: Ontology) -> Counts:
    segmented = segment([sample.example for sample in samples], ontology)
    grouped: dict[tuple[Example, Sentence], dict[tuple[str, ...], float]] = {}
    for sample in samples:
        keys = context_keys(sample.context)
        for sentence, weight in sample.heard.items():
            weights = grouped.setdefault((sample.example, sentence), {})
            weights[keys] = weights.get(keys, 0.0) + weight
    sentences = (
        (segmented[example] if heard == example.words else project(segmented[example], heard), each)
        for (example, heard), each in grouped.items()
    )
    counts = _tally(sentences, ontology)
    # A slot that training never fills can still be told by its values.
    filled = {concept.slot for concept in counts.concepts if concept.value == CLASS}
    if DEFAULT_ACT in (ontology.acts or [DEFAULT_ACT]):
        unseen = (
            name for name, slot in ontology.slots.items() if name not in filled and slot.values
        )
        counts.concepts += (Item(DEFAULT_ACT, name, CLASS) for name in unseen)
    if tagged := [example.spans for example in segmented if example.spans is not None]:
        counts.tagged = sorted({span.label.label for spans in tagged for span in spans}, key=str)
    return counts


def _tally(
    sentences: Iterable[tuple[list[Segment], Mapping[tuple[str, ...], float]]], ontology: Ontology
) -> Counts:
    concepts = {FILLER: 0}
    segments: dict[Segment, float] = defaultdict(float)
    sequences: dict[str, dict[tuple[int, int], float]] = defaultdict(lambda: defaultdict(float))
    for sentence, weights in sentences:
        row = [concepts.setdefault(each.concept, len(concepts)) for each in sentence]
        for keys, weight in weights.items():
            for pair in pairwise([EDGE, *row, EDGE]):
                for key in keys:
                    sequences[key][pair] += weight
        for each in sentence:
            segments[each] += sum(weights.values())
    bigrams: dict[tuple[int, int, int, int], float] = defaultdict(float)
    forms: dict[tuple[str, str, str], float] = defaultdict(float)
    frequencies: dict[str, float] = defaultdict(float)
    for each, weight in segments.items():
        if each.concept.slot and each.value:
            forms[each.concept.slot, " ".join(each.core), each.value] += weight
        for word in each.words:
            frequencies[word] += weight
    words = {word: index for index, word in enumerate(frequencies)}
    closed = {name for name, slot in ontology.slots.items() if slot.closed and slot.values}
    for each, weight in segments.items():
        # A closed slot's bigram stands for the forms that were never heard, so it learns from those
        # that were heard once. Otherwise it would compete with the class for the same words.
        slot = each.concept.slot or ""
        usual = slot in closed and forms.get((slot, " ".join(each.core), each.value or ""), 0) > 1
        for role, part in enumerate(each.parts):
            row = [] if usual and role == CORE else [words[word] for word in part]
            for pair in pairwise([EDGE, *row, EDGE] if part else ()):
                bigrams[concepts[each.concept], role, *pair] += weight
    return Counts(
        list(concepts),
        dict(frequencies),
        [(*key, weight) for key, weight in bigrams.items()],
        {key: [(*pair, n) for pair, n in pairs.items()] for key, pairs in sequences.items()},
        [(*key, weight) for key, weight in forms.items()],
    )
