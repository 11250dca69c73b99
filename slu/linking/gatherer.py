"""Candidates with all their evidence, from one set of trained sources."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slu.concepts.counts import Counts
from slu.concepts.settings import ConceptSettings, Scales
from slu.concepts.system import ConceptSystem
from slu.corpora.utterances import Utterance
from slu.domain.elimination import Domain
from slu.linking import memory
from slu.linking.candidates import Candidates, Proposer
from slu.linking.confusions import Confusions
from slu.linking.decision import Floats
from slu.linking.evidence import FEATURES, Describer
from slu.linking.matches import Matcher
from slu.linking.settings import LinkerSettings
from slu.tagging.ensemble import Ensemble

# The paper's plain product is overconfident, and posteriors stuck at 0 and 1 tell the trees little.
_CONCEPTS = ConceptSettings(
    scales=Scales(
        word_scale=0.8, value_scale=0.6, concept_scale=0.85, word_penalty=-1.3, rarity_bonus=0.4
    )
)


class Gathered(NamedTuple):
    """One utterance's candidates, with their features and their keys in the memory."""

    found: Candidates
    features: Floats
    keys: list[memory.Keys]


class Gatherer:
    def __init__(
        self,
        settings: LinkerSettings,
        domain: Domain,
        ensemble: Ensemble,
        confusions: Confusions,
        counts: Path | Counts,
    ) -> None:
        vocabulary = ensemble.vocabulary
        self.settings = settings
        concepts = (
            None if "concepts" in settings.without else ConceptSystem(_CONCEPTS, domain, counts)
        )
        self.proposer = Proposer(domain, ensemble, Matcher(domain, confusions), concepts)
        acts = [name for name in vocabulary.context if name and "(" not in name]
        self.describer = Describer(vocabulary.labels, vocabulary.classes, acts)

    def gather(self, utterances: Sequence[Utterance]) -> list[Gathered]:
        return [
            Gathered(
                found,
                self.describer.describe(found),
                [memory.keys(candidate, found) for candidate in found.each],
            )
            for found in self.proposer.propose(utterances, self.settings.paths, self.settings.beam)
        ]


def tabulate(pairs: Iterable[tuple[Gathered, memory.Memory]]) -> Floats:
    """A row for each candidate of each utterance, with what its memory recalls."""
    width = len(memory.FEATURES)
    rows = [np.zeros((0, len(FEATURES) + width))]
    for gathered, remembered in pairs:
        recalled = np.array([list(remembered.recall(keys)) for keys in gathered.keys])
        rows.append(np.hstack([gathered.features, recalled.reshape(-1, width)]))
    return np.concatenate(rows)


def by_utterance(gathered: Sequence[Gathered], values: Floats) -> list[tuple[Candidates, Floats]]:
    """Each utterance's candidates, with their part of one value for each row."""
    ends = np.cumsum([len(each.keys) for each in gathered], dtype=np.int64)
    return list(zip((each.found for each in gathered), np.split(values, ends), strict=False))
