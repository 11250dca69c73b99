"""Examples that teach where a sentence is cut: commands joined, and single ones with an "and"."""

import random
from collections.abc import Sequence

from slu.domain.connectives import connectives
from slu.tagging.examples import Example

# The shares of an epoch's size: joined commands, and lone ones with a connective inside.
_JOINED, _LONE = 0.2, 0.1
_MOST_AN_EPOCH = 1500
_THREE = 0.1
# How often the plainest connective stands between commands, and how often none does.
_PLAIN, _NONE = 0.5, 0.15


def is_command(example: Example) -> bool:
    return any(item.slot is None for item in example.classes)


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
    commands = list(filter(is_command, examples))
    size = min(len(commands), _MOST_AN_EPOCH / _JOINED)
    drawn = [_joined(commands, language, rng) for _ in range(int(_JOINED * size))]
    for plain in connectives(language)[:1]:
        drawn += (_lone(commands, plain, rng) for _ in range(int(_LONE * size)))
    return drawn
