from dataclasses import replace

import numpy as np
import pytest

from slu.domain.items import Item
from slu.domain.pronunciation import Pronouncer
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.utterance import Utterance
from slu.kaldi.nbest import Hypothesis
from slu.linking.ngram_trainer import mean, train_folds
from slu.linking.ngrams import Bagger, NgramClassifier

THAI, BYE = Item("inform", "food", "thai"), Item("bye")


def heard(*texts, context=()):
    graph = combine({"a": [Hypothesis(text, 0) for text in texts]}, InputSettings(), None)
    return Utterance("u", graph, texts[0], context)


def test_an_ngram_has_the_root_of_its_posterior():
    utterance = heard("a tie", "a bye", "a bye", "a bye", context=[Item("request", "food")])
    found = Bagger(Pronouncer("en")).describe(utterance)
    assert [found[name] for name in ("a", "tie", "a tie", "tie\trequest(food)")] == pytest.approx(
        [1, 0.5, 0.5, 0.5]
    )


def test_it_learns_what_a_mixture_means_and_never_from_its_own_fold(tmp_path):
    mixture, plain, odd = heard("bye", "tie"), heard("bye"), heard("zebra")
    labelled = [(*pair, k % 2) for k in range(40) for pair in [(mixture, [THAI]), (plain, [BYE])]]
    labelled += [(odd, [THAI], 0)] * 20
    labelled = [(replace(each, key=str(n)), *rest) for n, (each, *rest) in enumerate(labelled)]
    folds = train_folds(labelled, Pronouncer("en"))
    assert folds[0].log_odds(odd, [THAI])[0, 0] < 0 < folds[1].log_odds(odd, [THAI])[0, 0]
    mean(folds.values()).save(tmp_path)
    loaded = NgramClassifier.load(tmp_path, Pronouncer("en"))
    assert np.sign(loaded.log_odds(mixture, [THAI, BYE])).tolist() == [[1, 1], [-1, -1]]
    assert np.sign(loaded.log_odds(plain, [THAI, BYE])).tolist() == [[-1, -1], [1, 1]]
    own, label = loaded.log_odds(mixture, [THAI.with_value("greek")])[0]
    assert np.isnan(own)
    assert label > 0
