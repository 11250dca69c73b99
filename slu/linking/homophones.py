"""Unknown words that sound just like a word of a listed value, as "tie" does like "thai"."""

from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

from slu.domain.elimination import Domain
from slu.domain.index import ValueIndex
from slu.graph.utterance import Utterance

# In a longer list, too many words are homophones of each other.
_MOST_FORMS = 500


class Homophones:
    def __init__(self, domain: Domain, known: Iterable[str]) -> None:
        """`known` are the words that the taggers have learnt, which stay as they are."""
        self._domain, self._known = domain, frozenset(known)
        self._by_sound = WeakKeyDictionary[ValueIndex, dict[tuple[str, ...], set[str]]]()

    def _like(self, word: str, index: ValueIndex) -> set[str]:
        phones = self._domain.pronouncer.phones
        if index not in self._by_sound:
            table = self._by_sound[index] = {}
            for form in index.pronounced if len(index.forms) <= _MOST_FORMS else ():
                for each in index.words(form):
                    table.setdefault(tuple(phones([each])), set()).add(each)
        return self._by_sound[index].get(tuple(phones([word])), set())

    def respell(self, utterance: Utterance) -> tuple[Utterance, dict[str, str]]:
        """Put the listed spellings in the graph. Also return the word that each one replaced."""
        words, replaced = list(utterance.graph.words), {}
        for number, word in enumerate(words):
            if len(word) > 1 and word.isalpha() and word not in self._known:
                alike = {
                    each for index, _ in self._domain.closed for each in self._like(word, index)
                }
                if len(alike) == 1 and (listed := alike.pop()) not in words:
                    words[number], replaced[listed] = listed, word
        if not replaced:
            return utterance, replaced
        return replace(utterance, graph=replace(utterance.graph, words=tuple(words))), replaced
