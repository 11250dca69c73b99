import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.graph.wordgraph import WordGraph
from slu.values.codes import spell_out
from slu.values.grammar import languages, load_grammar
from slu.values.lattice import nbest_graph
from slu.values.spelling import SpellingIndex

LISTED = ["Reeve Court", "Reave Court", "Betts Yard", "Müller Hof", "RB12 3CD", "RB21 3CD", "北京"]
INDEX = SpellingIndex({value: value for value in LISTED} | {"The Yard": "Betts Yard"}, "en")


@pytest.mark.parametrize(
    ("hypotheses", "value"),
    [
        (["are e a v e court"], "Reave Court"),
        (["reeve court r e a v e c o u r t"], "Reave Court"),
        (["bee e double t s"], "Betts Yard"),
        (["the yard"], "Betts Yard"),
        (["m for mother u l l e r"], "Müller Hof"),
        (["romeo bravo twenty one three charlie delta"], "RB21 3CD"),
        (["it is rb 12 3cd thanks"], "RB12 3CD"),
        (["r d one to three c t"], "RB12 3CD"),
        (["our bees", "r b 2 1 3 c d"], "RB21 3CD"),
    ],
)
def test_a_spelt_value_is_found(hypotheses, value):
    found = INDEX.search(nbest_graph(hypotheses, "en"))
    assert found[0].value == value
    assert len({each.value for each in found}) == len(found)
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_a_match_tells_its_words_and_cost():
    graph = WordGraph.from_tokens(["please", "send", *"rb123cd", "quickly"])
    exact, other = INDEX.search(graph, count=2)
    assert exact[:6] == ("RB12 3CD", 2, 9, (*"rb123cd",), 1.0, 0)
    assert other.cost > 0


def test_nothing_is_found_where_nothing_is_spelt():
    assert INDEX.search(nbest_graph([], "en")) == INDEX.search(nbest_graph(["北京"], "en")) == []
    assert SpellingIndex({}, "en").search(nbest_graph(["a b"], "en")) == []


@pytest.fixture(scope="module", params=languages())
def long_list(request):
    rng, characters = random.Random(0), string.ascii_uppercase + string.digits
    codes = ["".join(rng.choices(characters, k=rng.randint(6, 9))) for _ in range(10_000)]
    return codes, SpellingIndex({code: code for code in codes}, request.param), request.param


@given(seed=st.integers())
def test_any_of_many_values_is_found_from_its_spelling(long_list, seed):
    (codes, index, language), rng = long_list, random.Random(seed)
    code = rng.choice(codes)
    text = spell_out(code, load_grammar(language), rng)
    assert index.search(nbest_graph([text], language))[0].value == code, text
