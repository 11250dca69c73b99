import itertools
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.domain.quantities import FIXED_NOW
from slu.domain.text import tokens
from slu.graph.wordgraph import WordGraph
from slu.values import chart
from slu.values.lattice import nbest_graph
from slu.values.search import TypedSearch, rank_readings

SLOTS = {kind: Slot(type=kind) for kind in ("number", "ordinal", "date", "time", "duration")}
SLOTS["code"] = Slot(type="code", pattern="[A-Z][0-9]{1,2}")
# None of these sounds like another word, so that reading a path as text is the reference.
WORDS = ["twenty", "five", "third", "may", "pm", "hours", "7:15", "3/4", "bravo", "please", ""]


def search(sentences, slot, language="en", **settings):
    ontology = Ontology(language, slots={"s": Slot(type=slot, **settings)})
    graph = nbest_graph(sentences, language)
    return graph, TypedSearch(ontology, Pronouncer(language)).search(graph)["s"]


def paths(arcs, node):
    for arc in arcs:
        if arc.source == node:
            yield [arc]
            yield from ([arc, *rest] for rest in paths(arcs, arc.target))


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 2), st.sampled_from(WORDS)), max_size=9)
)
def test_the_search_finds_what_reading_every_path_finds(drawn):
    rng = random.Random(0)
    drawn = [*drawn, *((node, 1, "") for node in range(5))]
    graph = WordGraph.from_arcs([(i, i + n, word, rng.random()) for i, n, word in drawn], 0, 5)
    arcs, typed = list(graph), TypedSearch(Ontology("en", slots=SLOTS))
    reaching = [
        sum(math.exp(sum(a.weight for a in p)) for p in paths(arcs, 0) if p[-1].target == node)
        for node in range(graph.nodes)
    ]
    for name, spans in typed.search(graph).items():
        expected = {}
        for path in itertools.chain(*(paths(arcs, node) for node in range(graph.nodes))):
            if path[0].word and path[-1].word:
                weight = math.log(reaching[path[0].source] or 1) + sum(arc.weight for arc in path)
                for value, cost in typed.readers[name].read(" ".join(arc.word for arc in path)):
                    key = path[0].source, path[-1].target, value
                    expected[key] = min(cost - weight, expected.get(key, math.inf))
        found = {
            (span.start, span.end, value): cost - math.log(span.probability)
            for span in spans
            for value, cost in span.readings
        }
        assert found == pytest.approx(expected, abs=1e-5)


def test_a_reading_on_a_later_hypothesis_is_found():
    graph, spans = search(["the turd off may", "a bird of prey", "the third of May"], "date")
    assert rank_readings(spans, graph)[0].value == "2027-05-03"
    (whole,) = [span for span in spans if span.words == ("the", "third", "of", "may")]
    assert (whole.probability, whole.cost) == (pytest.approx(2 / 11), 0)


@pytest.mark.parametrize(
    ("language", "text", "value"),
    [("en", "twenty for", "24"), ("en", "twenty sevan", "27"), ("zh", "二十舞", "25")],
)
def test_a_word_that_sounds_like_a_number_costs_more(language, text, value):
    _, spans = search([text], "number", language)
    assert next(span.cost for span in spans if span.value == value) >= chart.SOUND_COST
    assert next(span.cost for span in spans if span.value == "20") == 0


@pytest.mark.parametrize(("language", "text"), [("en", "sixty"), ("en", "forty"), ("zh", "百")])
def test_a_number_is_never_repaired_into_another(language, text):
    assert search([text], "number", language, range=("1", "20"))[1] == []


def test_words_left_over_count_against_a_reading():
    graph, spans = search(["it is the 9th of June 1993"], "date", range=("1900-01-01", "today"))
    assert rank_readings(spans, graph)[0].value == "1993-06-09"


def test_an_empty_graph_and_an_untyped_domain_give_nothing():
    assert search([""], "time")[1] == search([], "time")[1] == []
    assert TypedSearch(Ontology("en")).search(WordGraph.from_tokens(["one"])) == {}


def test_the_work_is_linear_in_the_graph(monkeypatch):
    pops, pop = itertools.count(), chart.heappop
    monkeypatch.setattr(chart, "heappop", lambda queue: (next(pops), pop(queue))[1])
    typed, work = TypedSearch(Ontology("en", slots=SLOTS)), []
    for size in (12, 24, 36):
        words = tokens("five twenty")
        arcs = [(i, i + 1, word, 0.0) for i in range(size) for word in words]
        before = next(pops)
        typed.search(WordGraph.from_arcs(arcs, 0, size), slots=["time", "duration"])
        work.append(next(pops) - before)
    assert work[2] - work[1] <= 1.1 * (work[1] - work[0])


def test_the_manuals_example(examples, capsys):
    (script,) = examples("values", "python")
    exec(script)
    assert capsys.readouterr().out == "24\nReave\n"


def test_a_bounded_search_of_a_tangled_graph_keeps_the_top_sentence():
    numbers = ["one", "two", "twenty", "nineteen"]
    arcs = [(at, at + 1, word, 0.0) for at in range(20) for word in numbers]
    graph, top = WordGraph.from_arcs(arcs, 0, 20), ("twenty", "two", "nineteen", "twenty")
    searcher = TypedSearch(Ontology("en", slots={"s": Slot(type="date")}))
    searched, spans = searcher.bounded(graph, FIXED_NOW, ["s"], top)
    assert (searched.best(), len(searched.nbest(9))) == (top, 3)
    assert "1920-02-20" in {value for span in spans["s"] for value, _ in span.readings}


def test_a_bounded_search_gives_phrases_out_of_range_with_no_reading():
    searcher = TypedSearch(Ontology("en", slots={"s": Slot(type="number", range=("1", "9"))}))
    graph = WordGraph.from_tokens(["forty", "two"])
    searched, spans = searcher.bounded(graph, FIXED_NOW, ["s"])
    assert searched is graph
    found = {span.words: [value for value, _ in span.readings] for span in spans["s"]}
    assert found == {("forty",): [], ("forty", "two"): [], ("two",): ["2"]}
