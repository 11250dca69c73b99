import pytest

from slu.domain.items import parse_items
from slu.domain.meaning import parse_meaning
from slu.domain.parse import Parse, ScoredItem
from slu.packed.confidence import calibrate, fit_confidence
from slu.report.rejection import confused_intents, trade_offs
from slu.scoring.partial import count_partly
from slu.scoring.semantic import scores

# Each utterance's meaning, the system's best guess, and its probability of the domain.
ROWS = [("a()", "a()", 0.95), ("a()", "a()", 0.25), ("a()", "b()", 0.65), ("", "b()", 0.45)]
REFERENCE = {str(n): parse_meaning(row[0]) for n, row in enumerate(ROWS)}


def decode(least):
    parses = {
        str(n): Parse("", [ScoredItem(*parse_items(guess), None, 1)], in_domain=p)
        for n, (_, guess, p) in enumerate(ROWS)
    }
    parses = {key: parse.unless_outside(least) for key, parse in parses.items()}
    return (
        {key: parse.meaning for key, parse in parses.items()},
        {key: parse.to_json(details=True) for key, parse in parses.items()},
    )


def test_the_curve_is_what_each_setting_would_give_whichever_was_used():
    curve = list(trade_offs(REFERENCE, *decode(0.5)))
    assert curve == list(trade_offs(REFERENCE, *decode(0)))
    for least, right, refused, accepted in curve:
        found, _ = decode(least)
        assert right == pytest.approx(100 * sum(found[k] == REFERENCE[k] for k in "012") / 3)
        assert refused == pytest.approx(100 * sum(not found[k].items for k in "012") / 3)
        assert accepted == 100 * bool(found["3"].items)


def test_no_items_are_as_sure_as_the_utterance_is_outside():
    assert [row["confidence"] for row in decode(0.5)[1].values()] == [0.95, 0.75, 0.65, 0.55]


def test_confused_intents_name_none():
    assert confused_intents(REFERENCE, decode(0.5)[0]) == [("a()", "none", 1), ("a()", "b()", 1)]


def test_slu_f1_gives_a_near_value_part_of_its_credit():
    counts = count_partly(parse_items("a(); i(x=nine am); i(y=b)"), parse_items("i(x=nine pm)"))
    errors = 1 / 2 + 1 / 7
    assert scores(counts)["f1"] == pytest.approx(100 * 4 / (4 + 2 * errors + 2))


def test_answers_with_and_without_items_are_calibrated_apart():
    """Those with items are right 4 times in 5, and the others 2 times."""
    (item,) = items = parse_items("a()")
    parses = [Parse("", [ScoredItem(item, None, 0.9)] * (n < 500)) for n in range(1000)]
    references = [items if n % 5 < (4 if n < 500 else 3) else [] for n in range(1000)]
    parameters = fit_confidence(parses, references)
    assert fit_confidence(parses, [items] * 1000).keys() == {"whole_slope", "whole_bias"}
    for parse, expected in ((parses[0], 0.8), (parses[-1], 0.4)):
        calibrate(parse, parameters)
        assert parse.confidence == pytest.approx(expected, abs=0.03)
