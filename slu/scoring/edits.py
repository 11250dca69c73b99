"""Error rates by edit distance: words, characters, concepts."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein


class Edits(NamedTuple):
    insertions: int
    deletions: int
    substitutions: int
    tokens: int

    @property
    def errors(self) -> int:
        return self.insertions + self.deletions + self.substitutions

    @property
    def rate(self) -> float:
        return 100 * self.errors / max(1, self.tokens)

    def __str__(self) -> str:
        return (
            f"%WER {self.rate:.2f} [ {self.errors} / {self.tokens}, {self.insertions} ins, "
            f"{self.deletions} del, {self.substitutions} sub ]"
        )


def count_edits(pairs: Iterable[tuple[Sequence[Hashable], Sequence[Hashable]]]) -> Edits:
    """Sum the fewest edits that turn each reference into its hypothesis."""
    kinds: Counter[str] = Counter()
    length = 0
    for reference, hypothesis in pairs:
        length += len(reference)
        kinds.update(edit.tag for edit in Levenshtein.editops(reference, hypothesis))
    return Edits(kinds["insert"], kinds["delete"], kinds["replace"], length)
