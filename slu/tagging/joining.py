"""Examples that are put together from others, for what no single template says."""

import random
from collections import defaultdict
from collections.abc import Sequence

from slu.domain.connectives import connectives
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.tags import Span
from slu.tagging.examples import Example, intents_of

# The shares of an epoch's size: joined commands, and lone ones with a connective inside.
_JOINED, _LONE = 0.2, 0.1
_MOST_AN_EPOCH = 1500
_THREE = 0.1
# The share of generated sentences that get a phrase of another, and of those that are a lone value.
_MIXED, _BARE = 0.2, 0.04
# How often the plainest connective stands between commands, and how often none does.
_PLAIN, _NONE = 0.5, 0.15


def _connective(words: Sequence[tuple[str, ...]], rng: random.Random) -> tuple[str, ...]:
    draw = rng.random()
    if not words or draw < _NONE:
        return ()
    return words[0] if draw < _NONE + _PLAIN else rng.choice(words)


def _joined(commands: Sequence[Example], language: str, rng: random.Random) -> Example:
    first, *others = rng.choices(commands, k=2 + (rng.random() < _THREE))
    words, cuts = first.sentence.tokens, []
    for other in others:
        cuts.append(len(words))
        words += _connective(connectives(language), rng) + other.sentence.tokens
    sentence = first.sentence._replace(tokens=words)
    return Example("", sentence, [], [], cuts=tuple(cuts), teaches="cuts")


def _lone(commands: Sequence[Example], plain: tuple[str, ...], rng: random.Random) -> Example:
    """Return a command with two values for one slot, or with two words joined."""
    example = rng.choice(commands)
    words = example.sentence.tokens
    at = rng.randrange(len(words)) + 1
    added = rng.choice(commands).sentence.tokens[-1:]
    if example.spans:
        _, at, item = rng.choice(example.spans)
        values = (
            other.sentence.tokens[span.start : span.end]
            for other in rng.choices(commands, k=50)
            for span in other.spans
            if span.label.slot == item.slot
        )
        added = next(values, added)
    sentence = example.sentence._replace(tokens=(*words[:at], *plain, *added, *words[at:]))
    return Example("", sentence, [], [], teaches="cuts")


def draw_joined(examples: Sequence[Example], language: str, rng: random.Random) -> list[Example]:
    """Return examples of where to cut: commands joined, and lone ones with a connective."""
    commands = list(filter(intents_of, examples))
    size = min(len(commands), _MOST_AN_EPOCH / _JOINED)
    drawn = [_joined(commands, language, rng) for _ in range(int(_JOINED * size))]
    for plain in connectives(language)[:1]:
        drawn += (_lone(commands, plain, rng) for _ in range(int(_LONE * size)))
    return drawn


def _phrase(example: Example, rng: random.Random, margin: int) -> tuple[tuple[str, ...], Span]:
    """Return one of an example's values with some untagged words around it, and its span there."""
    start, end, item = rng.choice(example.spans)
    first = max(
        [start - rng.randint(0, margin), 0, *(s.end for s in example.spans if s.end <= start)]
    )
    last = min([end + rng.randint(0, margin), *(s.start for s in example.spans if s.start >= end)])
    return example.sentence.tokens[first:last], Span(start - first, end - first, item)


def mix(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    """Let some generated sentences take a phrase of one that has no intent, or has the same.

    Templates would otherwise teach that "book a table" rules out "at a Thai place". A value that
    needs no intent is also said alone.
    """
    donors: dict[tuple[Item, ...], list[Example]] = defaultdict(list)
    for example in examples:
        if example.generated and example.spans:
            donors[intents_of(example)].append(example)

    def changed(example: Example) -> Example:
        draw, words = rng.random(), example.sentence.tokens
        if not example.generated or draw > _MIXED + _BARE or not (example.spans or example.classes):
            return example
        if draw < _BARE and example.spans and not example.classes:
            value, span = _phrase(example, rng, 0)
            if span.label.act == DEFAULT_ACT:
                return example._replace(
                    sentence=example.sentence._replace(tokens=value), spans=[span]
                )
        if not (pool := rng.choice([donors[()], donors[intents_of(example)]])):
            return example
        added, (start, end, item) = _phrase(rng.choice(pool), rng, 2)
        taken = [*(span.label for span in example.spans), *example.classes]
        if item.act != DEFAULT_ACT or any(each.slot == item.slot for each in taken):
            return example
        spans = [*example.spans, Span(len(words) + start, len(words) + end, item)]
        return example._replace(
            sentence=example.sentence._replace(tokens=words + added), spans=spans
        )

    return list(map(changed, examples))
