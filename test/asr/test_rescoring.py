import gzip
import math

import pytest

from slu.asr.arpa import ArpaLm
from slu.asr.lists import read_lists, write_lists
from slu.asr.rescoring import Rescorer
from slu.asr.search import Scored
from slu.errors import InputError

ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-99 <s> -0.5
-1.0 </s>
-0.7 THAI -0.2
-2.0 TIE
-0.9 FOOD -0.1

\\2-grams:
-0.1 THAI FOOD
-0.3 FOOD </s>

\\end\\
"""


@pytest.mark.parametrize(
    "content", [ARPA, ARPA.replace("\n", "\r\n"), gzip.compress(ARPA.encode())]
)
def test_arpa_backs_off(write, content):
    scores = ArpaLm(write("lm", content)).score(["thai food", "food thai", "", "what"])
    by_hand = [-0.5 - 0.7 - 0.1 - 0.3, -0.5 - 0.9 - 0.1 - 0.7 - 0.2 - 1, -1.5, -0.5 - 7 - 1]
    assert scores == pytest.approx([math.log(10) * each for each in by_hand])


@pytest.mark.parametrize(
    ("content", "message"),
    [(ARPA[:-12], "lm"), (ARPA.replace("-2.0", "x"), "lm:9"), ("", "no whole")],
)
def test_a_broken_arpa_file(write, content, message):
    with pytest.raises(InputError, match=message):
        ArpaLm(write("lm", content))


def test_a_real_arpa_model(corpora):
    path = corpora.parent / "formats/arpa/turtle.lm"
    grams = ["<s> go", "<s> go forward", "go forward ten", "forward ten meters", "ten meters </s>"]
    rows = [line.lower().split() for line in path.read_text().splitlines()]
    listed = [
        next(float(row[0]) for row in rows if row[1 : len(words) + 1] == words)
        for words in map(str.split, grams)
    ]
    assert ArpaLm(path).score(["go forward ten meters"]) == pytest.approx(
        [math.log(10) * sum(listed)]
    )


def test_tuning_learns_to_trust_the_lm(write):
    rescorer = Rescorer("en", None, write("lm", ARPA))
    found = [Scored("tie food", -1, {"ctc": -1}), Scored("thai food", -2, {"ctc": -2})]
    assert rescorer.rescore(found)[0].text == "tie food"
    rescorer.tune([(rescorer.candidates(found), "Thai food.")] * 20)
    assert rescorer.rescore(found)[0].text == "thai food"


@pytest.mark.parametrize("reference", ["ours", "theirs"])
def test_the_given_best_wins_only_where_it_was_better(reference):
    rescorer, found = (
        Rescorer("en", None, None),
        [Scored("ours", -30, {}), Scored("other", -31, {})],
    )
    rescorer.tune([(rescorer.candidates(found, "Theirs"), reference)] * 20)
    assert rescorer.rescore(found, "theirs")[0].text == reference
    assert len(rescorer.rescore(found, "OURS")) == 2


def test_lists_keep_their_separate_scores(tmp_path):
    lists = {"a-b": [Scored(f"w{n}", -n, {"ctc": -2.0 * n, "lm": 0.5}) for n in range(12)]}
    write_lists(tmp_path, lists)
    assert read_lists(tmp_path) == lists
