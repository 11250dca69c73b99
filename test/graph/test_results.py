"""Vosk's and Whisper's JSON, CTM with alternatives, and lists with a score missing."""

import json
import math

import pytest

from slu.errors import InputError
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.sources import read_source
from slu.kaldi.nbest import Hypothesis


def paths(evidence):
    graph = combine({"a": evidence}, InputSettings(), None)
    return {" ".join(path): round(share, 2) for path, share in graph.nbest(9)}


def test_a_folder_of_results(write):
    listed = [{"text": " a b", "confidence": 200 + math.log(3)}, {"text": "a", "confidence": 200}]
    write("h/u1.json", json.dumps({"alternatives": listed}))
    write("h/u2.json", json.dumps({"result": [], "text": "to [unk] now"}))
    path = write("h/u3.json", json.dumps({"text": " Hi there.", "segments": [{"text": "Hi"}]}))
    assert {key: paths(each) for key, each in read_source(path.parent).items()} == {
        "u1": {"a b": 0.75, "a": 0.25},
        "u2": {"to now": 1},
        "u3": {"hi there": 1},
    }


BLOCK = """u A 0 1 to
u A * * <ALT_BEGIN>
u A 1 1 new 0.6
u A 2 1 york 0.9
u A * * <ALT>
u A 1 2 newark 0.3
u A * * <ALT>
u A * * @ 0.1
u A * * <ALT_END>
u A 3 1 now
"""


def test_a_ctm_with_alternatives(write):
    found = paths(read_source(write("h/ctm", BLOCK).parent)["u"])
    assert found == {"to new york now": 0.6, "to newark now": 0.3, "to now": 0.1}


@pytest.mark.parametrize("mark", ["<ALT_BEGIN>", "<ALT_END>"])
def test_a_block_needs_both_its_marks(write, mark):
    with pytest.raises(InputError, match="<ALT"):
        read_source(write("h/ctm", BLOCK.replace(f"u A * * {mark}\n", "")).parent)


@pytest.mark.parametrize("missing", [None, math.nan])
def test_a_missing_score_leaves_the_others_theirs(missing):
    found = paths([Hypothesis("a", -9), Hypothesis("b", missing), Hypothesis("c", 0)])
    assert found == {"c": 1, "a": 0, "b": 0}
