"""One word graph from all the hypotheses of an utterance (Calvo 2013, section 3)."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import accumulate, chain

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens, too_long
from slu.errors import InputError
from slu.graph.alignment import build_graph
from slu.graph.arrays import Floats
from slu.graph.settings import InputSettings
from slu.graph.sources import Evidence
from slu.graph.wordgraph import EPSILON, Sentence, WordGraph
from slu.kaldi.nbest import MAX_HYPOTHESES, Hypothesis

# How many of a lattice's sentences are aligned with other sources when the settings do not say.
LATTICE_NBEST = 10
# However bad its score, a hypothesis keeps this log share of the best one's vote.
_LEAST_VOTE = -50.0
_MAX_ALIGNED_TOKENS = 50_000
# What Vosk and Kaldi write for a word that their vocabulary lacks.
_UNKNOWN_WORDS = ("[unk]", "<unk>")


@cache
def _tokeniser(language: str | None) -> Callable[[str], list[str]]:
    """Return a tokeniser with a cache, since hypotheses repeat each other's words."""
    return lru_cache(maxsize=1 << 16)(partial(tokens, language=language))


@lru_cache(maxsize=1 << 16)
def _tokens(text: str, language: str | None) -> Sentence:
    words = (word for word in text.split() if word.lower() not in _UNKNOWN_WORDS)
    found = tuple(chain.from_iterable(map(_tokeniser(language), words)))
    if fault := too_long(len(found)):
        raise InputError(fault)
    return found


def _shares(hypotheses: Sequence[Hypothesis], settings: InputSettings) -> list[float]:
    """Return each hypothesis's share of its source's vote, by score or else by rank."""
    if settings.weighting == "counts" or not settings.score_scale:
        return [1 / len(hypotheses)] * len(hypotheses)
    given = [None if score is None or not score < math.inf else score for _, score in hypotheses]
    # A hypothesis with no score takes that of the one before it, so the others keep theirs.
    first = next((score for score in given if score is not None), -math.inf)
    scores = list(accumulate(given, lambda last, own: last if own is None else own, initial=first))[
        1:
    ]
    if (best := max(scores)) == -math.inf:
        votes = [1 / rank for rank in range(1, len(hypotheses) + 1)]
    else:
        scale = settings.score_scale
        votes = [math.exp(max(_LEAST_VOTE, scale * (score - best))) for score in scores]
    total = sum(votes)
    return [vote / total for vote in votes]


@lru_cache(maxsize=128)
def _plain_costs(size: int) -> Floats:
    return 1 - np.eye(size)


def _costs(words: Sequence[str], sound: float, pronouncer: Pronouncer | None) -> Floats:
    if not sound or not pronouncer:
        return _plain_costs(len(words)) if len(words) < 128 else 1 - np.eye(len(words))
    phones = [pronouncer.phones([word]) if word else [] for word in words]
    alike = cdist(phones, phones, scorer=Levenshtein.normalized_similarity, dtype=np.float64)
    costs: Floats = 1 - sound * alike
    np.fill_diagonal(costs, 0)
    return costs


def _aligned(
    votes: Mapping[Sentence, float], settings: InputSettings, pronouncer: Pronouncer | None
) -> WordGraph:
    if len(votes) <= 1:
        return WordGraph.from_tokens(next(iter(votes), ()))
    all_tokens = list(chain.from_iterable(votes))
    if len(votes) > MAX_HYPOTHESES or len(all_tokens) > _MAX_ALIGNED_TOKENS:
        raise InputError(
            f"{len(votes)} hypotheses with {len(all_tokens)} tokens are too many to align: "
            f"the limits are {MAX_HYPOTHESES} and {_MAX_ALIGNED_TOKENS}. Set nbest."
        )
    if not settings.align:
        return WordGraph.union((WordGraph.from_tokens(each), vote) for each, vote in votes.items())
    words = (EPSILON, *dict.fromkeys(all_tokens))
    label = dict(zip(words, range(len(words)), strict=True)).__getitem__
    arcs, weights = build_graph(
        np.fromiter(map(label, all_tokens), np.int32, len(all_tokens)),
        np.fromiter(accumulate(map(len, votes), initial=0), np.int32, len(votes) + 1),
        np.fromiter(votes.values(), np.float64, len(votes)),
        _costs(words, settings.sound, pronouncer),
        settings.gaps == "skip" and not settings.rover,
        settings.rover,
    )
    return WordGraph(words, arcs, weights)


def combine(
    evidence: Mapping[str, Evidence], settings: InputSettings, pronouncer: Pronouncer | None
) -> WordGraph:
    """Align the sources' hypotheses into one graph. A source with no words has no vote.

    A lattice on its own stays as it is. Among other sources its best sentences are aligned, and
    the whole of it lies beside the result with the probability that those leave over.
    """
    language = pronouncer.language if pronouncer else None
    votes: dict[Sentence, float] = {}
    lattices: list[tuple[WordGraph, float]] = []
    for name, source in evidence.items():
        weight = settings.weights.get(name, 1.0)
        if isinstance(source, WordGraph):
            graph = source.respelt(lambda word: _tokens(word, language))
            if graph.arcs[2].any():
                lattices.append((graph, weight))
            continue
        listed = source[: settings.nbest]
        if len(listed) > MAX_HYPOTHESES:
            raise InputError(f"it has over the limit of {MAX_HYPOTHESES} hypotheses. Set nbest.")
        sentences = [_tokens(text, language) for text, _ in listed]
        if any(sentences):
            for sentence, share in zip(sentences, _shares(listed, settings), strict=True):
                votes[sentence] = votes.get(sentence, 0.0) + weight * share
    whole = not settings.nbest and not settings.rover
    if whole and len(lattices) == 1 and not votes:
        graph = lattices[0][0]
    else:
        beside = []
        for lattice, weight in lattices:
            best = lattice.nbest(settings.nbest or LATTICE_NBEST)
            covered = sum(share for _, share in best)
            for sentence, share in best:
                vote = weight * share / (1 if whole else covered)
                votes[sentence] = votes.get(sentence, 0.0) + vote
            if whole and len(best) == LATTICE_NBEST:
                beside.append((lattice, weight * max(1 - covered, math.exp(_LEAST_VOTE))))
        graph = _aligned(votes, settings, pronouncer)
        if beside:
            graph = WordGraph.union([(graph, sum(votes.values())), *beside])
    return graph if settings.beam is None else graph.pruned(settings.beam)
