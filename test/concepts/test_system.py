import msgspec
import pytest

from slu.concepts.counting import Sample, count
from slu.concepts.settings import ConceptSettings, Scales
from slu.concepts.system import ConceptSystem
from slu.concepts.training import example
from slu.domain.elimination import Domain
from slu.domain.items import format_items, parse_items
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.graph.combine import combine
from slu.graph.settings import InputSettings
from slu.graph.utterance import Utterance
from slu.kaldi.nbest import Hypothesis


def utterance(*texts, context=""):
    graph = combine({"": [Hypothesis(text) for text in texts]}, InputSettings(), None)
    return Utterance("u", graph, texts[0], parse_items(context))


def read(system, *texts, context="", **parameters):
    return system.understand([utterance(*texts, context=context)], parameters)[0]


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("I want SEAFOOD, downtown", "inform(food=sea food); inform(area=centre)"),
        ("aegean food", "inform(food=greek)"),
        ("i want north indiana food", "inform(food=north indian)"),
        ("er i want zebra striped thai food", "inform(food=thai)"),
        ("Book it for Zoë O'Neil", "inform(name=Zoë O'Neil)"),
        ("thai food the phone number", "request(phone); inform(food=thai)"),
        ("um", ""),
        ("", ""),
    ],
)
def test_sentences(system, text, items):
    assert format_items(read(system, text).items) == items


def test_context_tells_what_is_not_said(system):
    for slot in ("food", "area"):
        found = read(system, "anything", context=f"request({slot})")
        assert format_items(found.items) == f"inform({slot}=dontcare)"


def test_a_value_that_the_system_named_gets_its_bonus(system):
    heard = "thai food", "greek food"
    found = read(system, *heard, context="offer(food=greek)", context_bonus=5)
    assert found.items[0].value == "greek"
    assert (
        read(system, *heard, context="offer(food=thai)", context_bonus=5).items[0].value == "thai"
    )


def test_understands_a_sentence_that_is_in_no_hypothesis(system):
    found = read(system, "i want zzz food in the north", "i want thai food in the qqq")
    assert found.text == "i want thai food in the north"
    assert [scored.heard for scored in found.scored_items] == ["thai", "north"]
    assert [found.text[start:end] for start, end, _ in found.spans] == ["thai", "north"]
    assert found.extra["concepts"] == ["inform(food)", "inform(area)"]


def test_rivals_share_the_confidence_and_are_listed(system):
    found = read(system, "i want thai food", "i want greek food")
    (scored,) = found.scored_items
    assert 0.5 < scored.confidence < 0.9
    assert [each.item.value for each in found.rejected] == ["greek"]
    readings = [each["items"] for each in found.extra["readings"]]
    assert readings[:2] == ["inform(food=thai)", "inform(food=greek)"]
    assert len(set(readings)) == 3


@pytest.mark.parametrize("decision", ["posterior", "best_path"])
def test_tuning_learns_to_trust_the_recogniser(samples, domain, decision):
    settings = ConceptSettings(decision=decision, scales=Scales(graph_scale=0.5))
    system = ConceptSystem(settings, domain, count(samples, domain))
    heard = [utterance("i want greek food", "i want thai food")] * 20
    meant = parse_items("inform(food=greek)")
    tuned = system.tune(heard, [meant] * 20)
    assert system.understand(heard[:1], {})[0].items != meant
    assert system.understand(heard[:1], tuned)[0].items == meant
    assert tuned.keys() == {*msgspec.structs.asdict(Scales()), "distance"}


def test_too_many_concepts_are_refused():
    acts = [f"act{number}" for number in range(1001)]
    domain = Domain(Ontology("en", acts, {}))
    said = (example(act, parse_items(f"{act}()"), None, "en") for act in acts)
    counts = count([Sample(each, {each.words: 1}, []) for each in said], domain)
    with pytest.raises(InputError, match="limit is 1000"):
        ConceptSystem(ConceptSettings(), domain, counts)
