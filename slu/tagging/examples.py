"""Training examples: items as tags and sentence classes (Li 2019, section 2)."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from slu.corpora.parts import Transcript
from slu.corpora.utterances import Parted, Training
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.locate import Located, is_spoken
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span, in_units
from slu.domain.text import match_key, tokenize, tokens
from slu.errors import InputError
from slu.graph.cutting import project
from slu.graph.settings import TRANSCRIPT
from slu.graph.utterance import Utterance
from slu.tagging.features import Sentence
from slu.tagging.settings import NetworkSettings
from slu.values.labels import locate_labels
from slu.values.phrases import phrases
from slu.values.reader import slot_reader

TRAINING_PATHS = 5
# A misrecognised value further than this from its sound is past repair, so it is not tagged.
_FURTHEST = 0.5


class Example(NamedTuple):
    """A labelled sentence.

    `spans` carry whole items, and an epoch uses it with probability `share`.

    A `generated` one is from a template. `cuts` are the tokens at which its later parts start.
    One from another domain `teaches` only tags, and those that we make up only classes or cuts.
    """

    key: str
    sentence: Sentence
    spans: list[Span]
    classes: list[Item]
    share: float = 1.0
    teaches: Literal["all", "tags", "classes", "cuts"] = "all"
    generated: bool = False
    cuts: tuple[int, ...] = ()


def intents_of(example: Example) -> tuple[Item, ...]:
    return tuple(sorted((item for item in example.classes if item.slot is None), key=str))


def _with_misheard(
    located: Located, words: tuple[str, ...], domain: Domain, now: datetime
) -> list[Span]:
    """Give an absent typed value a free phrase of its type: a misheard date is still a date."""
    spans, typed = list(located.spans), domain.ontology.typed
    for item in located.absent:
        slot = typed.get(item.slot or "")
        for start, end, *_ in (
            phrases(slot_reader(slot, domain.language), words, now) if slot else ()
        ):
            if end - start > 1 and not any(s.start < end and s.end > start for s in spans):
                spans.append(Span(start, end, item))
                break
    return sorted(spans, key=lambda span: span.start)


def transcript_spans(transcript: Transcript, domain: Domain) -> list[Span]:
    """Return the span of each value in the transcript, from its tags or else by matching."""
    text, items, tagged, now, is_hypothesis = transcript
    units = tokenize(text, domain.language)
    words = [unit.text for unit in units]
    if tagged is None:
        located = locate_labels(items, words, domain.ontology, now, is_hypothesis=is_hypothesis)
        return (
            _with_misheard(located, tuple(words), domain, now) if is_hypothesis else located.spans
        )
    spans = []
    for span in in_units(tagged, units):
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
        elif read := locate_labels(
            fitting, words[span.start : span.end], domain.ontology, now
        ).spans:
            spans.append(span._replace(label=read[0].label))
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
    spans: Sequence[Span],
    reference: Sequence[str],
    hypothesis: Sequence[str],
    domain: Domain,
    now: datetime = FIXED_NOW,
) -> list[Span]:
    """Carry the transcript's spans over to a hypothesis, where it sounds close to the value."""
    found: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start - span.end):
        place = _project(span, reference, hypothesis)
        if list(hypothesis[place.start : place.stop]) != list(reference[span.start : span.end]):
            if exact := locate_labels([span.label], hypothesis, domain.ontology, now).spans:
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


def _sentences(utterance: Utterance) -> Iterator[tuple[Sentence, float]]:
    """Yield the likeliest paths that have words, each with its share."""
    paths = utterance.graph.nbest(TRAINING_PATHS)
    mass = sum(probability for _, probability in paths)
    for path, probability in paths:
        if path:
            yield Sentence(path, utterance.context, utterance.acoustic), probability / mass


def _examples(parted: Parted, text: str, domain: Domain, is_transcript: bool) -> Iterator[Example]:
    """Yield an example for each path of each part, and of a whole that has several parts."""
    key = parted.whole.key
    for sentence, share in _sentences(parted.whole) if parted.cuts else ():
        cuts = project(parted.cuts, tokens(text, domain.language), sentence.tokens)
        yield Example(key, sentence, [], [], share, "cuts", cuts=tuple(cuts))
    for part, transcript in parted.parts:
        reference = tokens(transcript.text, domain.language)
        spans = transcript_spans(transcript, domain)
        for sentence, share in _sentences(part):
            found = (
                spans
                if is_transcript
                else hypothesis_spans(spans, reference, sentence.tokens, domain, part.now)
            )
            tagged = {span.label for span in found}
            classes = [item for item in transcript.items if item not in tagged]
            yield Example(key, sentence, found, classes, share)


def read_examples(
    settings: NetworkSettings, training: Training, sets: Sequence[str]
) -> list[Example]:
    examples: list[Example] = []
    for name in sets:
        data = training.data(name)
        if not data.semantic:
            raise InputError(f"{data.path} has no semantic table to learn from.")
        for source in settings.train_on:
            for parted in training.parted(source, name):
                key = parted.whole.key
                own = _examples(
                    parted, data.text.get(key, ""), training.domain, source == TRANSCRIPT
                )
                examples += (each._replace(generated=key in data.generated) for each in own)
    if not examples:
        raise InputError(f"the {' and '.join(sets)} set has no sentences.")
    return examples
