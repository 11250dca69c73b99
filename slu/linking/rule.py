"""The CATSLU challenge's baseline: look for the training set's values in the best hypothesis."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from slu.domain.elimination import Domain
from slu.domain.items import Item, parse_item
from slu.domain.parse import Parameters, Parse, ScoredItem
from slu.domain.tags import Span
from slu.files import read_json
from slu.graph.utterance import Utterance
from slu.linking.settings import RuleSettings

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

_FILE = "values.json"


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

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        return {}

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        return [self._read(utterance) for utterance in utterances]

    def _read(self, utterance: Utterance) -> Parse:
        """Find every value in the best path that lies inside no other."""
        text, units = utterance.written(utterance.graph.nbest(1)[0][0], self.domain.language)
        scored_items, spans, reached = [], [], -1
        for start, first in enumerate(units):
            key, longest = "", None
            for end in range(start, len(units)):
                key += units[end].text.replace("'", "")
                if key not in self.prefixes:
                    break
                if key in self.values and end > reached:
                    longest, reached = key, end
            if longest:
                item, share = self.values[longest]
                spans.append(Span(first.start, units[reached].end, item.label))
                scored_items.append(ScoredItem(item, text[first.start : units[reached].end], share))
        return Parse(text, self.domain.frame(scored_items), spans)
