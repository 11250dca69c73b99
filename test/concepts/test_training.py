from hypothesis import given
from hypothesis import strategies as st

from slu.concepts.anchors import Example
from slu.concepts.projection import project
from slu.concepts.segmentation import segment
from slu.concepts.segments import CLASS, FILLER, Segment, concept_name
from slu.domain.items import Item, parse_items
from slu.domain.tags import Span

WORDS = st.lists(st.sampled_from(["thai", "north", "indian", "food", "yes"]), max_size=7).map(tuple)
ITEMS = parse_items(
    "inform(food=thai); inform(food=north indian); inform(area=north); inform(food=greek); "
    "inform(area=dontcare); affirm(); request(phone)"
)


def shown(segments):
    return [(" ".join(each.words), concept_name(each.concept)) for each in segments]


def test_learns_segments_from_unaligned_items(samples, domain):
    learnt = segment([sample.example for sample in samples], domain.ontology)
    found = {" ".join(example.words): segments for example, segments in learnt.items()}
    assert shown(found["the phone number good bye"]) == [
        ("the phone number", "request(phone)"),
        ("good bye", "bye()"),
    ]
    assert shown(found["yes thai food"]) == [("yes", "affirm()"), ("thai food", "inform(food)")]
    assert shown(found["i want north indian food in the north"]) == [
        ("i want north indian food", "inform(food)"),
        ("in the north", "inform(area)"),
    ]
    assert shown(found["um"]) == [("um", "null")]
    (unspelt,) = found["aegean food please"]
    assert (unspelt.core, unspelt.value) == (("aegean",), "greek")


def test_tags_are_kept(domain):
    spans = Span(0, 1, Item("courtesy")), Span(2, 3, Item("inform", "area"))
    said = Example(("north", "in", "north"), tuple(parse_items("inform(area=north)")), spans)
    assert shown(segment([said], domain.ontology)[said]) == [
        ("north", "courtesy()"),
        ("in north", "inform(area)"),
    ]


@given(WORDS, st.lists(st.sampled_from(ITEMS), unique=True).map(tuple), WORDS)
def test_segments_hold_every_word_and_only_labelled_concepts(domain, words, items, heard):
    said = Example(words, items)
    segments = segment([said], domain.ontology)[said]
    allowed = {FILLER, *(item.label for item in items)}
    for found, expected in ((segments, words), (project(segments, heard), heard)):
        assert tuple(word for each in found for word in each.words) == expected
        assert all(each.core and each.concept.label in allowed for each in found)


def test_projection_follows_the_alignment():
    food = Segment(Item("inform", "food", CLASS), ("i", "want"), ("thai",), ("food",), "thai")

    def heard(text):
        return project([food], tuple(text.split()))

    assert heard("i want to high food") == [food._replace(core=("to", "high"))]
    assert heard("i want thai uh food") == [food._replace(after=("uh", "food"))]
    assert shown(heard("i want food")) == [("i want food", "null")]
