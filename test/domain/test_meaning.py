from itertools import permutations, zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.domain.items import Item
from slu.domain.meaning import Meaning, parse_meaning
from slu.errors import InputError
from slu.scoring.semantic import count, count_meanings

NAMES = st.text('ab{};=()" \\', min_size=1, max_size=4).filter(lambda name: name == name.strip())
FEW = st.builds(Item, st.just("inform"), st.sampled_from("xy"), st.sampled_from("123"))


def meanings(items):
    def sets(least):
        return st.lists(items, min_size=least, max_size=3, unique=True).map(tuple)

    return st.builds(Meaning, sets(0), st.lists(sets(1), max_size=4).map(tuple))


def test_groups_stand_in_braces_in_order_and_may_repeat():
    meaning = parse_meaning("deliver(); {pizza(); inform(n=2)} ;{drink};{drink()}")
    pizza, drink = (Item("pizza"), Item("inform", "n", "2")), (Item("drink"),)
    assert meaning == Meaning((Item("deliver"),), (pizza, drink, drink))
    assert str(meaning) == "{pizza(); inform(n=2)}; {drink()}; {drink()}; deliver()"


def test_a_brace_in_a_value_is_no_group():
    assert parse_meaning("say(text=M^{ME})") == Meaning((Item("say", "text", "M^{ME}"),))
    assert parse_meaning("{say(text=})}").groups == ((Item("say", "text", "}"),),)


@pytest.mark.parametrize("text", ["{a(); b()", "a(); b()}", "{a(); {b()}}", "{a()} {b()}"])
def test_a_faulty_group_is_refused(text):
    with pytest.raises(InputError, match="cannot read the"):
        parse_meaning(text)


@given(meanings(st.lists(NAMES, min_size=1, max_size=3).map(lambda names: Item(*names))))
def test_a_meaning_is_read_as_it_was_written(meaning):
    assert parse_meaning(str(meaning)) == meaning == Meaning.of(meaning.pairs())


@given(meanings(FEW), meanings(FEW))
def test_items_are_counted_under_the_best_of_all_pairings(reference, hypothesis):
    pairs = list(zip_longest(reference.groups, hypothesis.groups, fillvalue=()))
    best = max(
        sum(len({*one} & {*other}) for (one, _), (_, other) in zip(pairs, order, strict=True))
        for order in permutations(pairs)
    )
    counts = count_meanings(reference, hypothesis)
    assert counts.right == best + len({*reference.ungrouped} & {*hypothesis.ungrouped})
    assert (counts.expected, counts.predicted) == (len(reference.pairs()), len(hypothesis.pairs()))
    assert counts.wholly_right == (reference.key == hypothesis.key)


@given(meanings(FEW))
def test_the_order_of_groups_does_not_count_and_their_number_does(meaning):
    assert count_meanings(meaning, meaning._replace(groups=meaning.groups[::-1])).wholly_right
    doubled = meaning._replace(groups=meaning.groups * 2)
    assert count_meanings(meaning, doubled).wholly_right == (not meaning.groups)


@given(st.lists(FEW), st.lists(FEW))
def test_meanings_with_no_groups_score_as_sets(one, other):
    assert count_meanings(Meaning(tuple(one)), Meaning(tuple(other))) == count(one, other)
