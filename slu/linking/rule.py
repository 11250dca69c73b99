"""The CATSLU challenge's baseline: look for the training set's values in the best hypothesis."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from slu.concepts.instantiation import Instantiator
from slu.domain.elimination import Domain
from slu.domain.items import DEFAULT_ACT, Item, parse_item
from slu.domain.parse import Parameters, Parse, ScoredItem
from slu.domain.tags import Span, in_characters
from slu.domain.text import key_of
from slu.files import read_json
from slu.graph.utterance import Utterance
from slu.linking.settings import RuleSettings

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

_FILE = "values.json"
# The most tokens that a value of a request's own list is looked for in.
_LONGEST = 12


class RuleSystem:
    @classmethod
    def train(cls, settings: RuleSettings, training: "Training", directory: Path) -> None:
        from slu.linking.rule_trainer import train

        train(training, directory / _FILE)

    def __init__(
        self, settings: RuleSettings, domain: Domain, directory: Path, device: str
    ) -> None:
        self.domain = domain
        table = read_json(directory / _FILE)
        self.values = {key: (parse_item(item), share) for key, (item, share) in table.items()}
        self.prefixes = {key[:end] for key in table for end in range(len(key) + 1)}
        labels = Counter(item.label for item, _ in self.values.values())
        self.acts = {label.slot: label.act for label, _ in reversed(labels.most_common())}
        self.instantiator = Instantiator(domain)

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        return {}

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        return [self._read(utterance) for utterance in utterances]

    def _find(self, words: Sequence[str]) -> Iterator[tuple[Span, float]]:
        """Yield every value that lies inside no other, with its share. Spans hold whole items."""
        reached = 0
        for start in range(len(words)):
            longest = None
            for end in range(start + 1, len(words) + 1):
                key = key_of(words[start:end])
                if key not in self.prefixes and not (self.domain.own and end - start <= _LONGEST):
                    break
                if end > reached and (entry := self._entry(key)):
                    longest, reached = entry, end
            if longest:
                yield Span(start, reached, longest[0]), longest[1]

    def _entry(self, key: str) -> tuple[Item, float] | None:
        """Look a key up in the request's own lists, and then among the other slots' values."""
        for slot in sorted(self.domain.own):
            index = self.domain.indexes[slot]
            if value := index.by_key.get(key) or index.parts.get(key):
                return Item(self.acts.get(slot, DEFAULT_ACT), slot, value), 1.0
        entry = self.values.get(key)
        return entry if entry and entry[0].slot not in self.domain.own else None

    def _read(self, utterance: Utterance) -> Parse:
        """Find the values in the best path, and read each typed one's whole phrase."""
        words, now = utterance.graph.nbest(1)[0][0], utterance.now
        text, units = utterance.written(words, self.domain.language)
        typed, parse = self.domain.ontology.typed, Parse(text)
        found = dict(self._find(words))
        phrases = (
            each._replace(label=each.label.label) for each in found if each.label.slot in typed
        )
        spans = [each for each in found if each.label.slot not in typed]
        for span in sorted(
            [*spans, *self.instantiator.whole_spans(phrases, words, now)],
            key=lambda each: each.start,
        ):
            ((start, end, item),) = in_characters([span], units)
            heard = text[start:end]
            share = next(found[each] for each in found if span.start <= each.start < span.end)
            parse.spans.append(Span(start, end, item.label))
            if read := item if item.value else self.instantiator.read(item.with_value(heard), now):
                parse.scored_items.append(ScoredItem(read, heard, share))
            else:
                parse.unknown.append(ScoredItem(item, heard, share))
        parse.scored_items = self.domain.frame(parse.scored_items)
        return parse
