"""The words of closed and typed slots that gave no value."""

from collections.abc import Iterator, Sequence

from slu.domain.elimination import Domain
from slu.domain.tags import Span
from slu.domain.text import join
from slu.linking.candidates import Candidate, Candidates
from slu.tagging.features import Vocabulary
from slu.values.reader import slot_reader


def _is_taken(span: Span, candidate: Candidate) -> bool:
    if top := candidate.mentions.get(0):
        return top.start < span.end and span.start < top.end
    return candidate.item.slot == span.label.slot


def unknown_spans(
    found: Candidates, chosen: Sequence[Candidate], vocabulary: Vocabulary, domain: Domain
) -> Iterator[tuple[Span, float]]:
    """Yield the best path's tagged spans that name no value, with the taggers' confidence.

    Words that do name one, which the trees turned down, are not unknown.
    """
    words, _, prediction = found.paths[0]
    if not prediction:
        return
    for span in vocabulary.spans(prediction.marginals.argmax(axis=1).tolist()):
        slot = domain.ontology.slots.get(span.label.slot or "")
        if not slot or not (slot.closed or slot.type) or span.label.act in domain.ontology.ignore:
            continue
        phrase = join(words[span.start : span.end])
        if (
            any(_is_taken(span, each) for each in chosen)
            or domain.lookup(span.label.slot, phrase)
            or (slot.type and slot_reader(slot, domain.language).read(phrase, found.utterance.now))
        ):
            continue
        yield span, 1 - float(prediction.marginals[span.start : span.end, 0].mean())
