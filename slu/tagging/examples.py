"""Training examples: items as tags and sentence classes (Li 2019, section 2)."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from slu.corpora.datadir import DataDir
from slu.corpora.utterances import Training
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.locate import is_spoken, locate
from slu.domain.tags import Span, in_units
from slu.domain.text import join, match_key, tokenize, tokens
from slu.errors import InputError
from slu.graph.settings import TRANSCRIPT
from slu.graph.utterance import Utterance
from slu.tagging.features import Sentence
from slu.tagging.settings import NetworkSettings

TRAINING_PATHS = 5
# A misrecognised value further than this from its sound is past repair, so it is not tagged.
_FURTHEST = 0.5


class Example(NamedTuple):
    """A labelled sentence.

    `spans` carry whole items, and an epoch uses it with probability `share`.

    One that is `borrowed` from another domain teaches tags alone.
    """

    key: str
    sentence: Sentence
    spans: list[Span]
    classes: list[Item]
    share: float = 1.0
    borrowed: bool = False


def transcript_spans(data: DataDir, key: str, domain: Domain) -> list[Span]:
    """Return the span of each value in the transcript, from its tags or else by matching."""
    text, items = data.text.get(key, ""), data.semantic.get(key, [])
    units = tokenize(text, domain.language)
    if key not in data.spans:
        return locate(items, [unit.text for unit in units], domain.ontology).spans
    spans = []
    for span in in_units(data.spans[key], units):
        key_of_span = match_key(
            text[units[span.start].start : units[span.end - 1].end], domain.language
        )
        fitting = [i for i in items if i.label == span.label and is_spoken(i, domain.ontology)]
        meant = domain.lookup(span.label.slot, key_of_span)
        exact = (
            i
            for i in fitting
            if i.value == meant or match_key(i.value or "", domain.language) == key_of_span
        )
        # Words that only imply a value ("the dearest") cannot be read off, so they make a class.
        if item := next(exact, None):
            spans.append(span._replace(label=item))
    return spans


def _project(span: Span, reference: Sequence[str], hypothesis: Sequence[str]) -> range:
    """Return the tokens of a hypothesis that are aligned with a span of the transcript."""
    places: list[int] = []
    for _, start, end, first, last in Levenshtein.opcodes(reference, hypothesis).as_list():
        if start == end and span.start < start < span.end:
            places += range(first, last)
        elif last > first:
            places += [first + k - start for k in range(max(start, span.start), min(end, span.end))]
    return range(min(places), max(places) + 1) if places else range(0)


def hypothesis_spans(
    spans: Sequence[Span], reference: Sequence[str], hypothesis: Sequence[str], domain: Domain
) -> list[Span]:
    """Carry the transcript's spans over to a hypothesis, where it sounds close to the value."""
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start - span.end):
        place = _project(span, reference, hypothesis)
        if list(hypothesis[place.start : place.stop]) != list(reference[span.start : span.end]):
            if exact := locate([span.label], hypothesis, domain.ontology).spans:
                place = range(exact[0].start, exact[0].end)
            else:
                one, other = (
                    domain.pronouncer.phones(part)
                    for part in (
                        reference[span.start : span.end],
                        hypothesis[place.start : place.stop],
                    )
                )
                if Levenshtein.normalized_distance(one, other) > _FURTHEST:
                    continue
        if place and not any(s.start < place.stop and s.end > place.start for s in found):
            found.append(Span(place.start, place.stop, span.label))
    return sorted(found, key=lambda span: span.start)


def _examples(
    utterances: Iterable[Utterance], data: DataDir, domain: Domain, is_transcript: bool
) -> Iterator[Example]:
    for utterance in utterances:
        key, items = utterance.key, data.semantic.get(utterance.key, [])
        reference = tokens(data.text.get(key, ""), domain.language)
        spans = transcript_spans(data, key, domain)
        paths = utterance.graph.nbest(TRAINING_PATHS)
        mass = sum(probability for _, probability in paths)
        for path, probability in paths:
            if not path:
                continue
            found = spans if is_transcript else hypothesis_spans(spans, reference, path, domain)
            tagged = {span.label for span in found}
            sentence = Sentence(path, utterance.context, utterance.acoustic)
            classes = [item for item in items if item not in tagged]
            yield Example(key, sentence, found, classes, probability / mass)


def read_examples(
    settings: NetworkSettings, training: Training, sets: Sequence[str]
) -> list[Example]:
    examples: list[Example] = []
    for name in sets:
        data = training.data(name)
        if not data.semantic:
            raise InputError(f"{data.path} has no semantic table to learn from.")
        for source in settings.train_on:
            utterances = training.utterances(source, name)
            examples += _examples(utterances, data, training.domain, source == TRANSCRIPT)
    if not examples:
        raise InputError(f"the {' and '.join(sets)} set has no sentences.")
    return examples


class Substitution:
    """Rewrites examples with other values, so that the network learns slots from their context."""

    def __init__(self, examples: Iterable[Example], domain: Domain) -> None:
        self.values: dict[str | None, list[tuple[str, ...]]] = defaultdict(list)
        closed = {slot for _, slots in domain.closed for slot in slots}
        for example in examples:
            for start, end, item in example.spans:
                if example.share == 1 and item.slot not in closed:
                    self.values[item.slot].append(example.sentence.tokens[start:end])
        for index, slots in domain.closed:
            forms = [
                words for form in index.forms if (words := tuple(tokens(form, domain.language)))
            ]
            # Members of a short list (yes and no, verbs) rarely fit each other's sentences.
            if len(forms) > 50:
                self.values |= dict.fromkeys(slots, forms)

    def apply(self, example: Example, rate: float, rng: random.Random) -> Example:
        if not example.spans or rng.random() >= rate:
            return example
        old, done = example.sentence.tokens, 0
        new: list[str] = []
        spans = []
        for start, end, item in example.spans:
            pool = self.values.get(item.slot)
            value = rng.choice(pool) if pool and rng.random() < 0.7 else old[start:end]
            new += old[done:start]
            spans.append(Span(len(new), len(new) + len(value), item.with_value(join(value))))
            new += value
            done = end
        sentence = example.sentence._replace(tokens=(*new, *old[done:]))
        return example._replace(sentence=sentence, spans=spans)
