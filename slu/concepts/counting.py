"""Counting the concept models from segmented samples, less what only one utterance had."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec

from slu.concepts.anchors import Example
from slu.concepts.counts import EDGE, OTHER, Counts, context_keys
from slu.concepts.projection import project
from slu.concepts.segmentation import segment
from slu.concepts.segments import CLASS, CORE, FILLER, Segment
from slu.domain.elimination import Domain
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.privacy import shared
from slu.graph.wordgraph import Sentence

# A slot, the words of a core, and the value that they mean.
type Form = tuple[str, str, str]
# A concept, one of its parts, a word and the next word.
type Pair = tuple[int, int, int, int]


class Sample(msgspec.Struct):
    """A training utterance. `sentences` weighs its transcript and its hypotheses."""

    example: Example
    sentences: dict[Sentence, float]
    context: Sequence[Item] = ()


class _Segmented(NamedTuple):
    """One sentence of the sample that has the number `sample`."""

    sample: int
    words: Sentence
    segments: list[Segment]
    context: tuple[str, ...]
    weight: float


def _segmented(samples: Sequence[Sample], domain: Domain) -> Iterator[_Segmented]:
    transcripts = segment([sample.example for sample in samples], domain.ontology)
    known = {(example, example.words): segments for example, segments in transcripts.items()}
    for number, sample in enumerate(samples):
        keys = context_keys(sample.context)
        for words, weight in sample.sentences.items():
            if (key := (sample.example, words)) not in known:
                known[key] = project(transcripts[sample.example], words)
            yield _Segmented(number, words, known[key], keys, weight)


def _form(each: Segment) -> Form | None:
    slot = each.concept.slot
    return (slot, " ".join(each.core), each.value) if slot and each.value else None


def count(samples: Sequence[Sample], domain: Domain) -> Counts:
    """Segment the samples, and count their concepts, words and forms. Every list is sorted."""
    sentences = list(_segmented(samples, domain))
    weights: dict[Segment, float] = defaultdict(float)
    for sentence in sentences:
        for each in sentence.segments:
            weights[each] += sentence.weight
    concepts = [FILLER, *sorted({each.concept for each in weights} - {FILLER}, key=str)]
    counts = Counts(concepts, {}, [], _count_sequences(sentences, concepts), [])
    forms: dict[Form, float] = defaultdict(float)
    for each, weight in weights.items():
        if form := _form(each):
            forms[form] += weight
    kept = shared((each.sample, filter(None, map(_form, each.segments))) for each in sentences)
    kept |= {form for form in forms if domain.lookup(*form[:2]) == form[2]}
    counts.forms = sorted((*form, forms[form]) for form in kept)
    for form in sorted(forms.keys() - kept):
        counts.pruned_forms[form[0]] = counts.pruned_forms.get(form[0], 0) + forms[form]
    _count_words(counts, sentences, weights, forms, domain)
    # A slot that training never fills can still be told by its values.
    ontology, filled = domain.ontology, {each.slot for each in concepts if each.value == CLASS}
    if DEFAULT_ACT in (ontology.acts or [DEFAULT_ACT]):
        unseen = (
            name for name, slot in ontology.slots.items() if name not in filled and slot.values
        )
        counts.concepts += (Item(DEFAULT_ACT, name, CLASS) for name in unseen)
    if tagged := [each.example.spans for each in samples if each.example.spans is not None]:
        counts.tagged = sorted({span.label.label for spans in tagged for span in spans}, key=str)
    return counts


def _count_sequences(
    sentences: Sequence[_Segmented], concepts: Sequence[Item]
) -> dict[str, list[tuple[int, int, float]]]:
    numbers = {concept: number for number, concept in enumerate(concepts)}
    tables: dict[str, dict[tuple[int, int], float]] = defaultdict(lambda: defaultdict(float))
    for sentence in sentences:
        for pair in pairwise([EDGE, *(numbers[each.concept] for each in sentence.segments), EDGE]):
            for key in sentence.context:
                tables[key][pair] += sentence.weight
    return {key: sorted((*pair, n) for pair, n in tables[key].items()) for key in sorted(tables)}


def _count_words(
    counts: Counts,
    sentences: Sequence[_Segmented],
    weights: Mapping[Segment, float],
    forms: Mapping[Form, float],
    domain: Domain,
) -> None:
    """Fill in the words and bigrams of `counts`, which has its concepts and forms already."""
    frequencies: dict[str, float] = defaultdict(float)
    for each, weight in weights.items():
        for word in each.words:
            frequencies[word] += weight
    kept_words = shared((each.sample, each.words) for each in sentences)
    counts.words = {word: frequencies[word] for word in sorted(kept_words)}
    words = {word: number for number, word in enumerate(counts.words)}
    kept_pairs = shared((each.sample, pairwise(each.words)) for each in sentences)
    kept_forms = {row[:3] for row in counts.forms}
    concepts = {concept: number for number, concept in enumerate(counts.concepts)}
    closed = {name for name, slot in domain.ontology.slots.items() if slot.closed and slot.values}
    bigrams: dict[Pair, float] = defaultdict(float)
    pruned: dict[tuple[Pair, str, str], float] = defaultdict(float)
    for each, weight in weights.items():
        form = _form(each)
        for role, part in enumerate(each.parts):
            numbers = [words.get(word, OTHER) for word in part]
            if (
                form
                and role == CORE
                and form[0] in closed
                and forms[form] > 1
                and form in kept_forms
            ):
                # A closed slot's bigram stands for the forms that its class lacks. If it learnt
                # the usual ones too, it would compete with the class for the same words.
                bigrams[concepts[each.concept], role, EDGE, EDGE] += weight
                continue
            if form and role == CORE and len(part) == 1 and form not in kept_forms:
                numbers = [OTHER]
            marked = zip(pairwise([EDGE, *numbers, EDGE]), pairwise(["", *part, ""]), strict=True)
            for (first, second), pair in marked if part else ():
                key = concepts[each.concept], role, first, second
                if second == EDGE or (second != OTHER and (first == EDGE or pair in kept_pairs)):
                    bigrams[key] += weight
                else:
                    pruned[key, *pair] += weight
    counts.bigrams = sorted((*key, weight) for key, weight in bigrams.items())
    after: dict[tuple[int, int, int], tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))
    before: dict[tuple[int, int, int], float] = defaultdict(float)
    for ((concept, role, first, second), _, _), weight in pruned.items():
        total, types = after[concept, role, first]
        after[concept, role, first] = total + weight, types + min(weight, 1)
        before[concept, role, second] += min(weight, 1)
    counts.pruned_after = sorted((*key, *totals) for key, totals in after.items())
    counts.pruned_before = sorted((*key, types) for key, types in before.items())
