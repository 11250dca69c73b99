"""The counts that the class trigram model is smoothed from, and their file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from slu.domain.ontology import Ontology
from slu.domain.privacy import shared
from slu.files import read_json, write_json
from slu.schema import convert

FILE = "trigrams.json"
# No token has a space in it, so these are no tokens. A slot's symbol is SLOT and its name.
START, END, SLOT = " <s>", " </s>", " list "

type Ngram = tuple[str, ...]


class Sentence(msgspec.Struct, frozen=True, array_like=True):
    """Tokens, and the start, end and slot of each value among them."""

    words: list[str]
    values: list[tuple[int, int, str]]


class Counts(msgspec.Struct):
    """`pruned` says how often each history was followed by a symbol that is left out.

    `values` holds each slot's spoken forms. The `drafted` slots have no other values, whatever
    the ontology lists. `rate` is the log probability that a byte of the domain's text costs.
    """

    ngrams: list[tuple[Ngram, int]]
    pruned: list[tuple[Ngram, int]]
    values: list[tuple[str, str, int]]
    drafted: list[str] = []
    rate: float | None = None

    def save(self, directory: Path) -> None:
        write_json(directory / FILE, msgspec.to_builtins(self), compact=True)

    @classmethod
    def load(cls, directory: Path) -> "Counts":
        return convert(read_json(directory / FILE), cls, directory / FILE)


def _ngrams(symbols: Sequence[str]) -> Iterator[Ngram]:
    marked = (START, *symbols, END)
    for at in range(1, len(marked)):
        for order in range(min(at, 2) + 1):
            yield marked[at - order : at + 1]


def count(sentences: Sequence[Sentence], ontology: Ontology, prune: bool = True) -> Counts:
    """Count the n-grams and values. Pruning leaves out those that only one sentence has."""
    listed = {slot for _, slots in ontology.lexicons() for slot in slots}
    ngrams, values = [], []
    for sentence in sentences:
        symbols, own = list(sentence.words), []
        for start, end, slot in reversed(sentence.values):
            if slot in listed:
                own.append((slot, " ".join(symbols[start:end])))
                symbols[start:end] = [SLOT + slot]
        ngrams.append(list(_ngrams(symbols)))
        values.append(own)
    uses = Counter(each for own in ngrams for each in own)
    value_uses = Counter(each for own in values for each in own)
    kept = shared(enumerate(ngrams)) if prune else set(uses)
    kept_values = shared(enumerate(values)) if prune else set(value_uses)
    histories = {(), *(ngram[:-1] for ngram in kept)}
    pruned: dict[Ngram, int] = defaultdict(int)
    for ngram in uses.keys() - kept:
        if ngram[:-1] in histories:
            pruned[ngram[:-1]] += uses[ngram]
    return Counts(
        [(ngram, uses[ngram]) for ngram in sorted(kept)],
        sorted(pruned.items()),
        [(*value, value_uses[value]) for value in sorted(kept_values)],
    )
