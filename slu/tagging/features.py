"""Sentences as arrays: tokens, subwords, lexicon features, context and acoustic features."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from slu.domain import ngrams
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.pronunciation import Pronouncer
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span
from slu.errors import InputError
from slu.tagging.settings import NetworkSettings
from slu.values.phrases import phrases
from slu.values.reader import ValueReader, slot_reader

if TYPE_CHECKING:
    from slu.tagging.pieces import Pieces

UNKNOWN = 0
_NEGLIGIBLE = 0.005
_POOLINGS = ("last", "max", "mean")


class Sentence(NamedTuple):
    """The input of the network."""

    tokens: tuple[str, ...]
    context: Sequence[Item] = ()
    acoustic: NDArray[np.float32] | None = None


class Vocabulary(msgspec.Struct):
    """The names of a network's rows and columns. Row 0 of each input is the unknown one.

    Tag 0 is O, and label `k` has the tags `2k + 1` (B) and `2k + 2` (I). With `one_intent`, a
    sentence that means anything has just one. `prototypes` give each class vector's intents, as
    indices of `classes`, and `topics` counts those outside the domain.
    """

    tokens: list[str]
    subwords: list[str]
    context: list[str]
    lexicons: list[str]
    acoustic_size: int
    labels: list[Item]
    classes: list[Item]
    one_intent: bool
    prototypes: list[list[int]] = []
    topics: int = 0
    has_cuts: bool = False

    def likely(self, probabilities: NDArray[np.floating]) -> list[int]:
        """Return the classes that are likely enough to weigh. With `one_intent`, the best is."""
        found = set(np.flatnonzero(probabilities > _NEGLIGIBLE).tolist())
        if self.one_intent:
            intents = (k for k, item in enumerate(self.classes) if not item.slot)
            found.add(max(intents, key=lambda k: probabilities[k]))
        return sorted(found)

    def spans(self, tags: Iterable[int]) -> list[Span]:
        """Turn tags into spans as conlleval does: an I that continues nothing starts a span."""
        spans: list[Span] = []
        before = 0
        for position, tag in enumerate(tags):
            if tag and tag % 2 == 0 and before in (tag, tag - 1):
                spans[-1] = spans[-1]._replace(end=position + 1)
            elif tag:
                spans.append(Span(position, position + 1, self.labels[(tag - 1) // 2]))
            before = tag
        return spans


@lru_cache(maxsize=1 << 16)
def subwords(token: str, pronouncer: Pronouncer) -> list[str]:
    """Return a word's character n-grams, or a single character's phones."""
    if len(token) == 1:
        phones = pronouncer.phones([token])
        return [f"/{part}" for part in {" ".join(phones): None, **dict.fromkeys(phones)}]
    marked = f"<{token[:30]}>"
    return [marked[k : k + n] for n in (3, 4) for k in range(len(marked) - n + 1)]


def context_names(context: Iterable[Item]) -> set[str]:
    return {name for item in context for name in (item.act, str(item.label))}


def pooled(sentence: Sentence, settings: NetworkSettings) -> NDArray[np.float32]:
    """Return the chosen part of the dumped vector, which holds the last, max and mean states."""
    if sentence.acoustic is None:
        raise InputError("this system reads acoustic features, so it needs each utterance's audio.")
    if settings.acoustic == "all":
        return sentence.acoustic
    return np.split(sentence.acoustic, len(_POOLINGS))[_POOLINGS.index(settings.acoustic)]


@lru_cache(maxsize=1 << 16)
def _phrase_features(reader: ValueReader, words: tuple[str, ...]) -> NDArray[np.bool_]:
    """Mark the words inside a type's best phrases, and the first and the last of each."""
    marks = np.zeros((len(words), ngrams.ORDERS), np.bool_)
    for start, end, *_ in phrases(reader, words, FIXED_NOW):
        if not marks[start:end].any():
            marks[start:end, 0] = marks[start, 1] = marks[end - 1, 2] = True
    return marks


def lexicon_features(
    domain: Domain, slots: Sequence[str], sentences: Sequence[tuple[str, ...]]
) -> NDArray[np.bool_]:
    """Return a row for each word of the sentences, and a column for each slot and n-gram order.

    A typed slot's lexicon is its grammar. A listed word that is cut in two counts as a listed pair.
    """
    ended = [word for each in sentences for word in (*each, "")]
    is_word = np.fromiter(map(bool, ended), np.bool_)
    queries = np.column_stack([ngrams.hashes(ended), ngrams.joined_pairs(ended)])[is_word]
    found = ngrams.contains(domain.ngram_tables(slots), queries, len(slots))
    marks, is_cut = found[:, :-1], found[:, -1]
    marks[:, :2] |= is_cut[:, None]
    marks[1:, 0] |= is_cut[:-1]
    for slot in (typed := domain.ontology.typed).keys() & slots:
        reader = slot_reader(typed[slot], domain.language)
        phrased = [_phrase_features(reader, each) for each in sentences]
        marks[:, :, slots.index(slot)] = np.vstack(phrased)
    return marks.swapaxes(1, 2).reshape(len(marks), len(slots) * ngrams.ORDERS)


class Batch[T](NamedTuple):
    """Padded arrays or tensors. `types` gives each position's index into the distinct `tokens`.

    Each of those has a bag of `subwords`, and each sentence one of `context`. A bag is a row of
    numbers and a row of their shares. The last two fields are for a pretrained encoder.
    """

    types: T
    lengths: T
    mask: T
    lexicon: T
    acoustic: T
    tokens: T
    subwords: T
    subword_shares: T
    context: T
    context_shares: T
    pieces: T
    piece_shares: T


def _numbering[T](names: Iterable[T]) -> dict[T, int]:
    return {name: number for number, name in enumerate(names)}


def _bags(bags: Sequence[Sequence[int]]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    sizes = np.fromiter(map(len, bags), np.int64, len(bags))
    is_filled = np.arange(sizes.max(initial=1)) < sizes[:, None]
    numbers = np.zeros(is_filled.shape, np.int64)
    numbers[is_filled] = np.fromiter(chain.from_iterable(bags), np.int64)
    return numbers, is_filled.astype(np.float32)


class Featuriser:
    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: NetworkSettings,
        domain: Domain,
        pieces: "Pieces | None" = None,
    ) -> None:
        self.vocabulary, self.settings, self.domain = vocabulary, settings, domain
        self.pieces = pieces
        self.token_ids = _numbering(vocabulary.tokens)
        self.subword_ids = _numbering(vocabulary.subwords)
        self.context_ids = _numbering(vocabulary.context)
        self.label_ids = _numbering(vocabulary.labels)
        self.class_ids = _numbering(vocabulary.classes)
        self._subwords = lru_cache(maxsize=1 << 16)(self._find_subwords)

    def _find_subwords(self, token: str) -> list[int]:
        parts = subwords(token, self.domain.pronouncer) if self.settings.subwords else []
        return [self.subword_ids[part] for part in parts if part in self.subword_ids]

    def batch(self, sentences: Sequence[Sentence]) -> Batch[NDArray[Any]]:
        words, known = [each.tokens for each in sentences], self.context_ids
        lengths = np.array(list(map(len, words)))
        mask = np.arange(lengths.max()) < lengths[:, None]
        flat = list(chain.from_iterable(words))
        distinct = _numbering(dict.fromkeys(flat))
        types = np.zeros(mask.shape, np.int64)
        types[mask] = np.fromiter(map(distinct.__getitem__, flat), np.int64, len(flat))
        lexicon = np.zeros((*mask.shape, len(self.vocabulary.lexicons) * ngrams.ORDERS), np.float32)
        if self.vocabulary.lexicons:
            lexicon[mask] = lexicon_features(self.domain, self.vocabulary.lexicons, words)
        context = [
            sorted(known[name] for name in context_names(s.context) if name in known)
            if s.context
            else ()
            for s in sentences
        ]
        acoustic = np.zeros((len(sentences), self.vocabulary.acoustic_size), np.float32)
        if self.vocabulary.acoustic_size:
            acoustic[:] = [pooled(sentence, self.settings) for sentence in sentences]
        tokens = np.array([self.token_ids.get(token, UNKNOWN) for token in distinct])
        parts, shares = _bags(list(map(self._subwords, distinct)))
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        pieces = self.pieces.batch(words) if self.pieces else (types[:, None], lexicon)
        arrays = types, lengths, mask, lexicon, acoustic, tokens, parts, shares
        return Batch(*arrays, *_bags(context), *pieces)
