"""From utterances to parses: a system, the templates, groups, and the whole's confidence."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from slu.domain.connectives import connective_starts
from slu.domain.elimination import Domain
from slu.domain.parse import Parameters, Parse
from slu.errors import InputError
from slu.graph.cutting import cut
from slu.graph.utterance import Utterance
from slu.packed.confidence import calibrate
from slu.packed.groups import Grouping, likely_cuts
from slu.packed.templates import TemplateMatcher

if TYPE_CHECKING:
    from slu.corpora.utterances import System

log = logging.getLogger(__name__)


def _empty(utterance: Utterance, fault: str) -> Parse:
    log.warning("%s counts as empty: %s", utterance.key, fault)
    return Parse(utterance.text, extra={"error": fault})


class Understanding(NamedTuple):
    """Without `templates` the system answers alone, even a sentence that a template gives."""

    system: "System"
    domain: Domain
    grouping: Grouping
    parameters: Parameters
    confidence: Parameters | None = None
    templates: TemplateMatcher | None = None

    def parse(self, batch: Sequence[Utterance]) -> list[Parse]:
        """Parse each utterance. A bad one is reported, and counts as empty."""
        wholes, language = self.read(batch), self.domain.language
        parted: list[tuple[list[tuple[Utterance, int]], float]] = []
        for utterance, whole in zip(batch, wholes, strict=True):
            words = utterance.graph.best() if whole.cuts else ()
            cuts = likely_cuts(whole.cuts, connective_starts(words, language))
            parts = cut(utterance, words, sorted(cuts), language) if cuts else []
            parted.append((parts, max(cuts.values(), default=0)))
        parses = iter(self.read([part for parts, _ in parted for part, _ in parts]))
        return [
            self.grouping.joined(whole, [(next(parses), at) for _, at in parts], probability)
            for whole, (parts, probability) in zip(wholes, parted, strict=True)
        ]

    def read(self, batch: Sequence[Utterance]) -> list[Parse]:
        """Parse each utterance as one part."""
        parses = []
        for utterance, parse in zip(batch, self._understand(batch), strict=True):
            items, fits = parse.items, self.domain.ontology.fits
            parse.scored_items = [each for each in parse.scored_items if fits(each.item, items)]
            parse.unknown = [each for each in parse.unknown if fits(each.item, items)]
            calibrate(parse, self.confidence or {})
            parses.append(self.templates.correct(utterance, parse) if self.templates else parse)
        return parses

    def _understand(self, batch: Sequence[Utterance]) -> list[Parse]:
        good = [each for each in batch if not each.fault]
        try:
            parses = iter(self.system.understand(good, self.parameters) if good else ())
        except InputError as error:
            if len(batch) == 1:
                return [_empty(batch[0], str(error))]
            halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
            return [parse for half in halves for parse in self._understand(half)]
        return [_empty(each, each.fault) if each.fault else next(parses) for each in batch]
