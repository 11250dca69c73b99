"""Projection of a transcript's segments onto a hypothesis."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from slu.concepts.segments import AFTER, BEFORE, CLASS, CORE, FILLER, Segment
from slu.graph.wordgraph import Sentence


def project(segments: Sequence[Segment], hypothesis: Sentence) -> list[Segment]:
    """Put each word of the hypothesis in the segment of the reference word it aligns with.

    A concept whose core was not heard at all is lost, and what is left of it means nothing.
    """
    reference = [word for segment in segments for word in segment.words]
    if not reference or not hypothesis:
        return [Segment(FILLER, (), hypothesis, ())] if hypothesis else []
    places = [
        (index, role)
        for index, segment in enumerate(segments)
        for role, part in enumerate(segment.parts)
        for _ in part
    ]
    parts: list[tuple[list[str], list[str], list[str]]] = [([], [], []) for _ in segments]
    blocks = Levenshtein.opcodes(reference, hypothesis).as_list()
    for number, (kind, i, _, start, end) in enumerate(blocks):
        for offset, word in enumerate(hypothesis[start:end]):
            if kind != "insert":
                index, role = places[i + offset]
            elif number + 1 < len(blocks) and blocks[number + 1][0] == "replace":
                index, role = places[i]
            else:
                index, role = places[max(0, i - 1)]
                # A word that is added beside a value which was heard right is no part of it.
                inside = 0 < i < len(places) and places[i] == places[i - 1]
                misheard = number and blocks[number - 1][0] == "replace"
                if segments[index].concept.value == CLASS and role == CORE:
                    role = CORE if inside or misheard else AFTER if i else BEFORE
            parts[index][role].append(word)
    found: list[Segment] = []
    for segment, (before, core, after) in zip(segments, parts, strict=True):
        if core and segment.concept != FILLER:
            found.append(segment._replace(before=(*before,), core=(*core,), after=(*after,)))
        elif rest := (*before, *core, *after):
            earlier = found.pop().core if found and found[-1].concept == FILLER else ()
            found.append(Segment(FILLER, (), earlier + rest, ()))
    return found
