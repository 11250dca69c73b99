import random
from collections import Counter

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from slu.domain import trie
from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology, Slot
from slu.linking.confusion_trainer import count_pair
from slu.linking.confusions import Confusions
from slu.linking.matches import Matcher
from slu.linking.spans import describe, likely_spans
from slu.scoring.calibration import calibration_error, fit_scale, rescale


def test_occurrences_in_the_trie_equal_brute_force():
    """Giving up on prefixes may lose an entry that has more than one edit, and nothing else."""
    rng = random.Random(0)
    for _ in range(50):
        entries = [rng.choices(range(4), k=rng.randint(1, 4)) for _ in range(15)]
        query = rng.choices(range(4), k=10)
        edges = sorted({0, 10, *rng.sample(range(10), 5)})
        cost = (np.arange(4)[:, None] != query).astype(np.float32)
        rows = trie.occurrences(trie.build(entries), cost, np.isin(np.arange(11), edges), 0.5)
        least = {
            number: min(
                Levenshtein.distance(entry, query[a:b]) for a in edges for b in edges if a < b
            )
            for number, entry in enumerate(entries)
        }
        expected = {n: edits for n, edits in least.items() if edits <= len(entries[n]) / 2}
        found = {int(row[0]): row[3] for row in rows}
        assert found.items() <= expected.items()
        assert found.keys() >= {n for n, edits in expected.items() if edits < 2}
        for entry, start, end, edits, _ in rows.astype(int):
            assert Levenshtein.distance(entries[entry], query[start:end]) == edits


def test_values_are_found_by_sound_and_open_slots_never_are():
    slots = {"place": Slot(("华兴小学", "天安门")), "note": Slot(("花心",), open=True)}
    matcher = Matcher(Domain(Ontology("zh", slots=slots)), Confusions([]))
    ((index, _),) = matcher.domain.closed
    (match,) = matcher.anywhere(tuple("去花心小学吧"), index)
    assert (match.value, match.start, match.end, match.fit.distance) == ("华兴小学", 1, 5, 1)


def test_a_confusion_seen_in_training_counts_for_more():
    counts = Counter()
    for _ in range(30):
        count_pair(["sh", "a", "n", "t", "a"], ["s", "a", "n", "t", "a"], 1, counts)
    confusions = Confusions((*pair, count) for pair, count in counts.items())
    said, usual, unusual = (confusions.number([first, "a"]) for first in ("sh", "s", "t"))
    assert confusions.evidence(said, usual) > 0 > confusions.evidence(said, unusual)


def test_spans_are_read_from_marginals():
    marginals = np.array([[1, 0, 0], [0.1, 0.9, 0], [0.7, 0, 0.3]], np.float32)
    assert likely_spans(marginals, 0.2) == [(1, 2, 0), (1, 3, 0)]
    found = describe(marginals, np.array([[1, 2], [1, 3]]))
    np.testing.assert_allclose(found[:, 0, :2], [[0.63, 0.9], [0.3, 0.6]], atol=1e-6)


def test_calibration_undoes_overconfidence():
    assert calibration_error([0.95, 0.95, 0.55, 0.55], [1, 1, 0, 1]) == pytest.approx(0.05)
    rng = np.random.default_rng(0)
    true = rng.random(20_000)
    right, stated = rng.random(20_000) < true, rescale(true, 2, 1)
    assert calibration_error(stated, right) > 0.1
    assert calibration_error(rescale(stated, *fit_scale(stated, right)), right) < 0.015
