import random

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.domain.tags import Span
from slu.tagging.examples import Example
from slu.tagging.features import Sentence
from slu.tagging.substitution import Substitution
from slu.values.reader import slot_reader


def rewritten(slot, value, generated=False):
    """Rewrite one sentence many times. Return the words before its value, and the value's."""
    words = ("it", "is", *value.split())
    span = Span(2, len(words), Item("inform", "s", value))
    example = Example("u", Sentence(words), [span], [], generated=generated)
    substitution = Substitution([example], Domain(Ontology("en", slots={"s": slot})))
    rng = random.Random(0)
    each = (substitution.apply(example, 1, rng) for _ in range(100))
    pairs = [(e.sentence.tokens, e.spans[0]) for e in each]
    return {w[: s.start] for w, s in pairs}, {" ".join(w[s.start : s.end]) for w, s in pairs}


def test_a_typed_slot_takes_phrases_of_its_grammar():
    slot = Slot(type="ordinal")
    _, values = rewritten(slot, "third")
    assert len(values) > 20
    assert all(slot_reader(slot, "en").read(value) for value in values)


def test_codes_are_spelt_out():
    _, values = rewritten(Slot(("KT41",)), "kt41")
    assert {"kt41", "k t four one", "kilo tango four one"} <= values


def test_only_generated_sentences_gain_strange_words_and_parts_of_names():
    slot = Slot(("Rosa Marsh",))
    assert rewritten(slot, "rosa marsh") == ({("it", "is")}, {"rosa marsh"})
    before, values = rewritten(slot, "rosa marsh", generated=True)
    assert len(before) > 5
    assert {"rosa", "marsh", "rosa marsh"} < values
