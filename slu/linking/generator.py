"""Candidates with all their evidence, from one set of trained sources."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np

from slu.concepts.counts import Counts
from slu.concepts.settings import ConceptSettings, Scales
from slu.concepts.system import ConceptSystem
from slu.domain.elimination import Domain
from slu.graph.utterance import Utterance
from slu.linking import evidence, memory, ngrams
from slu.linking.candidates import Candidates
from slu.linking.confusions import Confusions
from slu.linking.evidence import Describer
from slu.linking.matches import Matcher
from slu.linking.ngrams import NgramClassifier
from slu.linking.proposer import Proposer
from slu.linking.settings import LinkerSettings
from slu.linking.trees import Floats
from slu.tagging.ensemble import Ensemble
from slu.tagging.features import Vocabulary

# Each column of the feature table, with its kind of evidence. Packed trees name their features, so
# one whose meaning changes needs a new name.
GROUPS = (
    evidence.FEATURES
    | dict.fromkeys(ngrams.FEATURES, "ngrams")
    | dict.fromkeys(memory.FEATURES, "memory")
)
PRIOR = list(GROUPS).index("prior")
_BATCH = 1000
# The paper's plain product is overconfident, and posteriors stuck at 0 and 1 tell the trees little.
_CONCEPTS = ConceptSettings(
    scales=Scales(
        word_scale=0.8, value_scale=0.6, concept_scale=0.85, word_penalty=-1.3, rarity_bonus=0.4
    )
)


class Described(NamedTuple):
    """The features of one utterance's candidates, and their keys in the memory."""

    features: Floats
    keys: list[memory.Keys]


class Sources(NamedTuple):
    """The trained models that evidence comes from. `packed` numbers the labels for the trees."""

    ensemble: Ensemble
    confusions: Confusions
    counts: Path | Counts
    ngrams: NgramClassifier
    packed: Vocabulary


class CandidateGenerator:
    def __init__(self, settings: LinkerSettings, domain: Domain, sources: Sources) -> None:
        ensemble, confusions, counts, self.ngrams, packed = sources
        self.settings = settings
        if "confusions" in settings.without:
            confusions = Confusions(
                (reference, hypothesis, 0) for reference, hypothesis, _ in confusions.counts
            )
        concepts = (
            None if "concepts" in settings.without else ConceptSystem(_CONCEPTS, domain, counts)
        )
        matcher = Matcher(domain, confusions, minds_symbols="unlisted" not in settings.without)
        self.proposer = Proposer(domain, ensemble, matcher, concepts, self.ngrams, settings.without)
        self.describer = Describer(ensemble.vocabulary, packed, "tagger" not in settings.without)

    def generate(self, utterances: Iterable[Utterance]) -> Iterator[tuple[Candidates, Described]]:
        for batch in batched(utterances, _BATCH):
            for found in self.proposer.propose(batch, self.settings.paths, self.settings.beam):
                log_odds = self.ngrams.log_odds(found.utterance, (each.item for each in found.each))
                features = np.hstack([self.describer.describe(found), log_odds])
                yield found, Described(features, memory.keys(found))


def tabulate(pairs: Iterable[tuple[Described, memory.Memory]]) -> Floats:
    """Return the feature table: a row for each candidate, with the memory's features last."""
    rows = [np.zeros((0, len(GROUPS)))]
    for described, table in pairs:
        recalled = np.array([list(table.recall(keys)) for keys in described.keys])
        rows.append(np.hstack([described.features, recalled.reshape(-1, len(memory.FEATURES))]))
    return np.concatenate(rows)


def by_utterance(each: Sequence[Candidates], values: Floats) -> list[tuple[Candidates, Floats]]:
    """Split one value for each row of the table among the utterances' candidates."""
    ends = np.cumsum([len(found.each) for found in each], dtype=np.int64)
    return list(zip(each, np.split(values, ends), strict=False))
