"""The domain's class trigram model, which biases any recogniser towards the ontology.

A list of values is one word of the trigrams, and is spelt out by bisection in a sorted list. So a
value needs no training sentence, and an ontology of any size costs the same at each step. The
model scores text, not units, and so fits every recogniser.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from slu.asr.automaton import Automaton
from slu.asr.bias_counts import END, SLOT, START, Counts, Sentence
from slu.domain.lists import Lists
from slu.domain.ontology import Ontology, Slot
from slu.domain.text import tokens

_UNKNOWN = " <unk>"
# What a byte of an unknown word costs, in natural logs, beyond a typical byte of the domain.
_UNKNOWN_COST = 1.5
# Until the domain's cost of a byte is known, an unknown word is as good as impossible.
_FIRST_RATE = 5.0
_SAMPLE = 500
_CACHE, _CACHED_LISTS = 1 << 16, 4

type History = tuple[str, ...]
# The ways to read the words so far: the last two symbols, and the start of an unfinished value.
type Threads = Mapping[tuple[History, str], float]


class _Shares:
    """Strings with weights, and the weight of those that start in a given way."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights
        self._sorted = sorted(weights)
        self._sums = [0.0, *accumulate(weights[each] for each in self._sorted)]
        self.total = self._sums[-1]

    @cached_property
    def table(self) -> tuple[bytes, np.ndarray, np.ndarray]:
        """The strings of a list as one, with the length and the weight of each."""
        written = [each.encode() for each in self._sorted if each]
        weights = [self.weights[each] for each in self._sorted if each]
        return b"".join(written), np.array(list(map(len, written)), int), np.array(weights, float)

    def starting(self, prefix: str) -> float:
        first = bisect_left(self._sorted, prefix)
        last = bisect_left(self._sorted, prefix + "\U0010ffff", first)
        return self._sums[last] - self._sums[first]


def _written(words: Iterable[str]) -> str:
    return "".join(f"{word} " for word in words)


def _lexicons(counts: Counts, ontology: Ontology) -> list[tuple[dict[str, str], list[str]]]:
    """Return the lists. A drafted slot's is the same in a recipe and in its packed model."""
    slots = dict(ontology.slots)
    for name in counts.drafted:
        if name in slots and slots[name].open:
            slots[name] = Slot(tuple(form for slot, form, _ in counts.values if slot == name))
    return replace(ontology, slots=slots).lexicons()


class Bias:
    """A call returns a text's log probability, plus what a typical text of its length costs."""

    def __init__(self, counts: Counts, ontology: Ontology) -> None:
        self._tokens = lru_cache(_CACHE)(lambda text: tuple(tokens(text, ontology.language)))
        self._probability = lru_cache(_CACHE)(self._interpolate)
        self._with_lists = lru_cache(_CACHED_LISTS)(self._replace_lists)
        self._forget()
        lexicons = _lexicons(counts, ontology)
        # Slots that share a list share a symbol.
        symbols = {SLOT + slot: SLOT + slots[0] for _, slots in lexicons for slot in slots}
        follows: dict[History, Counter[str]] = defaultdict(Counter)
        for ngram, count in counts.ngrams:
            *history, symbol = (symbols.get(each, each) for each in ngram)
            follows[tuple(history)][symbol] += count
        self._pruned: Counter[History] = Counter()
        for ngram, count in counts.pruned:
            self._pruned[tuple(symbols.get(each, each) for each in ngram)] += count
        follows[()].update([END, *set(symbols.values())])
        rare = self._pruned[()] + sum(count == 1 for count in follows[()].values())
        follows[()][_UNKNOWN] = 1 + rare
        self._follows = {history: _Shares(each) for history, each in follows.items()}
        self._symbols, self._ontology, self._lists = symbols, ontology, []
        for forms, slots in lexicons:
            # Half by the list and half by use, so that common values stand out of a long list.
            uses, weights = Counter[str](), defaultdict[str, float](float)
            for slot, form, count in counts.values:
                if slot in slots:
                    uses[f"{form} "] += count
            for form in forms:
                weights[_written(tokens(form, ontology.language))] += 1 / len(forms)
            total = uses.total() + len(uses)
            for form, count in uses.items():
                weights[form] += count / total
            self._lists.append((SLOT + slots[0], _Shares(weights)))
        self._rate = _FIRST_RATE if counts.rate is None else counts.rate

    @classmethod
    def load(cls, directory: Path, ontology: Ontology) -> "Bias":
        return cls(Counts.load(directory), ontology)

    def _forget(self) -> None:
        """Start the caches that depend on the lists."""
        self._threads = lru_cache(_CACHE)(self._read)
        self._starting = lru_cache(_CACHE)(self._start)
        self._begun_values = lru_cache(_CACHE)(self._find_begun)
        self.automaton = cache(self._compile)

    def using(self, lists: Lists) -> "Bias":
        """Return the model with a request's lists in the place of the ontology's."""
        return self._with_lists(lists) if lists else self

    def _replace_lists(self, lists: Lists) -> "Bias":
        other, own = copy(self), {SLOT + slot for slot, _ in lists}
        in_use = {symbol for name, symbol in self._symbols.items() if name not in own}
        other._lists = [each for each in self._lists if each[0] in in_use]
        for name, values in lists:
            synonyms = self._ontology.slots[name].synonyms
            forms = (form for value in values for form in (value, *synonyms.get(value, ())))
            written = Counter(_written(tokens(form, self._ontology.language)) for form in forms)
            # A slot that had no list is expected wherever an unknown word is.
            other._lists.append((self._symbols.get(SLOT + name, _UNKNOWN), _Shares(written)))
        other._forget()
        return other

    def _interpolate(self, history: History, symbol: str, is_prefix: bool = False) -> float:
        """Return the Witten-Bell probability of a symbol, or of all words that start with it."""
        if not (seen := self._follows.get(history)):
            return self._probability(history[1:], symbol, is_prefix)
        count = seen.starting(symbol) if is_prefix else seen.weights.get(symbol, 0)
        if not history:
            return count / seen.total
        lower = self._probability(history[1:], symbol, is_prefix)
        reserved = self._reserved(history)
        return (count + reserved * lower) / (seen.total + reserved)

    def _reserved(self, history: History) -> int:
        """Return the lower order's count. A pruned n-gram gives it its own, and one as a type."""
        return len(self._follows[history].weights) + 2 * self._pruned[history] if history else 0

    def _compile(self) -> Automaton:
        names = sorted({START, *self._follows[()].weights, *(s for h in self._follows for s in h)})
        number = {name: k for k, name in enumerate(names)}
        # With the names in order, so are the pairs.
        pairs = sorted(history for history in self._follows if len(history) == 2)
        histories: list[History] = [*((name,) for name in names), *pairs, ()]
        tables = [
            (*values.table, np.full(len(values.table[1]), number[name]))
            for name, values in self._lists
        ]
        of_symbol: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for table, (name, values) in enumerate(self._lists):
            of_symbol[name] += [(table, values.total)] * bool(values.total)
        entered, first, rest = list[tuple[int, float]](), [0], []
        for history in histories:
            seen = self._follows.get(history)
            total = seen.total + self._reserved(history) if seen else 1
            counts = seen.weights if seen else {}
            words = _Shares({f"{word} ": n for word, n in counts.items() if word[0] != " "})
            entered.append((len(tables), 1 / total))
            symbols = [number[word[:-1]] for word in sorted(words.weights)]
            tables.append((*words.table, np.array(symbols, int)))
            entered += [
                (t, n / total / whole)
                for s, n in counts.items()
                for t, whole in of_symbol.get(s, ())
            ]
            first.append(len(entered))
            rest.append(self._reserved(history) / total if seen else 1)
        texts, lengths, weights, symbols_of = zip(*tables, strict=True)
        edges = np.cumsum([0, *map(len, lengths)])
        unknown = [1 if h == (_UNKNOWN,) else self._probability(h, _UNKNOWN) for h in histories]
        root = len(histories) - 1
        return Automaton(
            np.frombuffer(b"".join(texts), np.uint8).copy(),
            np.cumsum(np.concatenate([[0], *lengths])),
            np.concatenate(symbols_of),
            np.cumsum(np.concatenate([[0], *weights])),
            np.array(first),
            np.array([edges[table : table + 2] for table, _ in entered]),
            np.array([share for _, share in entered]),
            np.array([root] * len(names) + [number[pair[1]] for pair in pairs] + [-1]),
            np.array(rest, float),
            np.array([number[history[-1]] for history in histories[:-1]]),
            np.log([self._probability(history, END) for history in histories]),
            np.log(unknown),
            len(names),
            np.array([*(number[a] * len(names) + number[b] for a, b in pairs), len(names) ** 2]),
            number[START],
            number[_UNKNOWN],
            float(self._rate),
            _UNKNOWN_COST,
        )

    def _unknown(self, history: History, word: str) -> float:
        entering = 1.0 if history == (_UNKNOWN,) else self._probability(history, _UNKNOWN)
        return entering * math.exp(-min((_UNKNOWN_COST + self._rate) * len(word.encode()), 300))

    def _find_begun(self, prefix: str) -> list[tuple[str, _Shares, float]]:
        """Return the lists that have values with this prefix, each with those values' weight."""
        weighed = ((name, values, values.starting(prefix)) for name, values in self._lists)
        return [each for each in weighed if each[2]]

    def _read(self, words: tuple[str, ...]) -> tuple[Threads, float]:
        """Return the threads after whole words, scaled to sum to 1, and the log of the scale."""
        if not words:
            return {((START,), ""): 1.0}, 0.0
        before, scale = self._threads(words[:-1])
        word = words[-1]
        after: dict[tuple[History, str], float] = defaultdict(float)
        for (history, begun), weight in before.items():
            if not begun:
                after[(history[-1], word), ""] += weight * self._probability(history, word)
                after[(_UNKNOWN,), ""] += weight * self._unknown(history, f"{word} ")
            value = f"{begun}{word} "
            for name, values, starting in self._begun_values(value):
                if share := values.weights.get(value):
                    probability = self._probability(history, name) * share / values.total
                    after[(history[-1], name), ""] += weight * probability
                if starting > 1.000001 * (share or 0):
                    after[history, value] = weight
        total = sum(after.values())
        kept = {thread: weight / total for thread, weight in after.items() if weight}
        return kept, scale + math.log(total) + self._rate * (len(word.encode()) + 1)

    def __call__(self, text: str, has_ended: bool) -> float:
        head, _, tail = text.rpartition(" ")
        last, begun_word = self._tokens(tail), ""
        if last and not has_ended:
            last, begun_word = last[:-1], last[-1]
        words = self._tokens(head) + last
        for count in range(100, len(words), 100):
            self._threads(words[:count])  # Keeps the recursion shallow.
        threads, scale = self._threads(words)
        total = 0.0
        for (history, begun), weight in threads.items():
            if has_ended:
                total += 0 if begun else weight * self._probability(history, END)
            elif not begun and not begun_word:
                total += weight
            else:
                total += weight * self._starting(history, begun, begun_word)
        return scale + math.log(max(total, 1e-300)) + self._rate * len(begun_word.encode())

    def _start(self, history: History, begun: str, begun_word: str) -> float:
        """Return the probability that what follows the history starts with these characters."""
        total = 0.0
        if not begun:
            total = self._probability(history, begun_word, True) + self._unknown(
                history, begun_word
            )
        for name, values, share in self._begun_values(begun + begun_word):
            if not begun_word:
                share -= values.weights.get(begun, 0)
            if share > 0:
                total += self._probability(history, name) * share / values.total
        return total


def measure_rate(counts: Counts, sentences: Sequence[Sentence], ontology: Ontology) -> Counts:
    """Return the counts with the cost of a byte, as measured on a sample of the sentences."""
    bias = Bias(counts, ontology)
    sample = [" ".join(each.words) for each in sentences[:: len(sentences) // _SAMPLE + 1]]
    size = sum(len(_written(text.split()).encode()) for text in sample)
    score = sum(bias(text, True) for text in sample)
    return replace(counts, rate=_FIRST_RATE - score / max(size, 1))
