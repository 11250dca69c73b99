"""The counts that the automata are smoothed from when they are loaded, and their file."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from slu.domain.items import Item, format_items
from slu.errors import InputError
from slu.files import write_lines

FILE = "concepts.json"
# In a pair of words, the start or the end of a part. In a pair of concepts, of the sentence.
EDGE = -1
# In a pair of words, a word that is left out because only one utterance had it.
OTHER = -2


class Counts(msgspec.Struct):
    """The concept models' counts. Concepts and words are indices into the first two fields.

    Of the pairs and forms that only one utterance had, just the totals remain.
    """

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
    # Concept, part, word, and the count and the types of the pruned pairs that start with it.
    pruned_after: list[tuple[int, int, int, float, float]] = []
    # Concept, part, word, and the types of the pruned pairs that end with it.
    pruned_before: list[tuple[int, int, int, float]] = []
    # The summed weight of each slot's pruned forms.
    pruned_forms: dict[str, float] = {}

    def save(self, directory: Path) -> None:
        write_lines(directory / FILE, [msgspec.json.encode(self).decode()])

    @classmethod
    def load(cls, directory: Path) -> "Counts":
        try:
            return msgspec.json.decode((directory / FILE).read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"{directory / FILE} is damaged: {error}. Train again.") from None


def context_keys(context: Sequence[Item]) -> tuple[str, ...]:
    """Return keys for the system's turn, from vague to exact: any, its acts, its labels."""
    if not context:
        return ("",)
    acts = " ".join(sorted({item.act for item in context}))
    return "", acts, format_items(sorted({item.label for item in context}, key=str))
