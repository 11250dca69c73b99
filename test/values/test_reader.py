import io
import random
from datetime import date, datetime, timedelta

import pytest
from cn2an import an2cn
from hypothesis import given
from hypothesis import strategies as st
from num2words import num2words

from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.domain.text import join, tokens
from slu.errors import InputError
from slu.values.grammar import languages, load_grammar
from slu.values.reader import FIXED_NOW, ValueReader, coverage_note, resolve_label

TYPES = "number", "ordinal", "date", "time", "duration", "code"

# Language, type, phrase and value, read on Wednesday 6 January 2027 at 10:00. Model-labelled.
PHRASES = """
en number 40% = 40
en number 18° = 18
en number 7,250 = 7250
en number .25 = 0.25
en number -8 = -8
en number thirty six = 36
en number four oh seven = 407
en number six and three quarters = 6.75
en number a few =
en number thirty six of them =
en number twenty fifth =
en ordinal the 23rd = 23
en date January sixth = 2027-01-06
en date the fifth of January = 2028-01-05
en date three days after next Friday = 2027-01-18
en date the last Monday of May = 2027-05-31
en date 20-3-2015 = 2015-03-20
en date 06/08/74 = 1974-06-08
en-gb date zero six oh eight seventy four = 1974-08-06
en date the thirtieth of February =
en date June 1939 =
en date next year =
en time 6:45 = 06:45
en time 12:10 a.m. = 00:10
en time quarter to one in the afternoon = 12:45
en time in twenty minutes = 10:20
en time oh six hundred hours = 06:00
en time 25:00 =
en time tomorrow =
en duration three hours and ten minutes = 11400
en duration a minute and a half = 90
en duration twenty =
zh number 三百六 = 360
zh number 三百零六 = 306
zh number 兩萬八 = 28000
zh number 零下七度 = -7
zh ordinal 第十二 = 12
zh date 下周一 = 2027-01-11
zh date 二零二八年二月二十九号 = 2028-02-29
zh time 12:10 = 12:10
zh time 晚上差一刻九点 = 20:45
zh duration 两个半小时 = 9000
es number 3.000 = 3000
es number 3,5 = 3.5
es-mx number 3,000 = 3000
es date el veintiuno de marzo = 2027-03-21
es time a las nueve menos diez de la noche = 20:50
es duration hora y media = 5400
fr number quatre-vingt-dix-sept = 97
fr number 2 500 = 2500
fr date juin deux mille quinze =
fr time à huit heures = 08:00
fr time 18h05 = 18:05
fr duration trois quarts d'heure = 2700
de number zweihundertsiebenundvierzig = 247
de date am 9. März = 2027-03-09
de date am einundzwanzigsten Mai = 2027-05-21
de time fünf vor halb drei nachmittags = 14:25
de duration eine Dreiviertelstunde = 2700
pl date trzeciego maja dwa tysiące piątego roku = 2005-05-03
pl time wpół do ósmej wieczorem = 19:30
ru number сорок два = 42
pt number três mil e duzentos = 3200
uk number 2,500 =
uk date 2027-03-05 = 2027-03-05
uk date завтра =
tr number kırk iki = 42
ja number 三十八 = 38
ja time 12:10 = 12:10
xx time 19:30 = 19:30
"""


def values(reader, text, now=FIXED_NOW):
    return [reading.value for reading in reader.read(text, now)]


@pytest.mark.parametrize("line", PHRASES.strip().splitlines())
def test_a_phrase_is_read_alike_as_text_and_as_tokens(line):
    head, _, value = line.partition(" =")
    language, kind, text = head.split(maxsplit=2)
    reader = ValueReader(kind, language)
    assert values(reader, text)[:1] == value.split()
    assert values(reader, join(tokens(text, language)))[:1] == value.split()


@pytest.mark.parametrize("kind", TYPES)
@pytest.mark.parametrize("language", [*languages(), "en-gb", "uk", "xx"])
def test_whatever_is_generated_reads_back(language, kind):
    reader, rng = ValueReader(kind, language), random.Random(1)
    derived = list(filter(None, (reader.derive(rng) for _ in range(150))))
    assert len(set(derived)) > 20
    for text, value in derived:
        assert value in values(reader, text), text
        assert value in values(reader, join(tokens(text, language))), text


@pytest.mark.parametrize("language", languages())
@given(number=st.integers(0, 1200) | st.integers(0, 10**11))
def test_a_librarys_numbers_are_read(language, number):
    text = an2cn(number) if language == "zh" else num2words(number, lang=language)
    assert values(ValueReader("number", language), text)[:1] == [str(number)], text


@pytest.mark.parametrize("language", ["en", "es", "fr", "de", "pl"])
@pytest.mark.parametrize("form", ["ordinal", "ordinal_num"])
def test_a_librarys_ordinals_are_read(language, form):
    reader = ValueReader("ordinal", language)
    for number in range(1, 130):
        text = str(num2words(number, lang=language, to=form))
        assert values(reader, text)[:1] == [str(number)], text


@pytest.mark.parametrize("language", ["en", "es", "fr", "de", "zh"])
def test_dateparser_agrees_on_dates_with_a_year(language):
    parse = pytest.importorskip("dateparser").parse
    reader, rng, compared = ValueReader("date", language), random.Random(2), 0
    for text, value in {reader.generate(rng) for _ in range(1500)}:
        bare = text.removeprefix("el ").removeprefix("le ")
        if value[:4] in text and (moment := parse(bare, languages=[language])):
            # dateparser takes the order of 2027-03-05 from the language.
            assert text == value or moment.date().isoformat() == value, text
            compared += text != value
    assert compared > 5


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(0, 365))
def test_a_day_with_no_year_is_the_next_such_day(today, ahead):
    day, now = today + timedelta(ahead), datetime.combine(today, FIXED_NOW.time())
    coming = (today + timedelta(n) for n in range(366))
    first = next(each for each in coming if (each.month, each.day) == (day.month, day.day))
    assert values(ValueReader("date", "en"), f"{day:%B} {day.day}", now)[0] == first.isoformat()


@pytest.mark.parametrize(
    ("kind", "ends", "text", "expected"),
    [
        ("date", (), "3 May 31", ["2031-05-03", "1931-05-03", "2131-05-03"]),
        ("date", ("1900-01-01", "today"), "3 May 31", ["1931-05-03"]),
        ("date", ("1900-01-01", "today"), "Friday", ["2027-01-01"]),
        ("time", (), "three", ["03:00", "15:00"]),
        ("time", ("09:00", "18:00"), "three", ["15:00"]),
        ("time", ("09:00", "18:00"), "03:00", []),
        ("number", ("1", "20"), "sixty", []),
        ("number", ("1", "20"), "1,000", []),
        ("duration", ("60", "600"), "an hour", []),
    ],
)
def test_a_range_removes_readings(kind, ends, text, expected):
    assert values(ValueReader(kind, "en", ends), text) == expected


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [
        ("number", "1990", "1995"),
        ("number", "-30", "-10"),
        ("number", "0.25", "0.3"),
        ("ordinal", "40", "45"),
        ("date", "1900-01-01", "1920-12-31"),
        ("time", "13:07", "13:08"),
        ("duration", "100", "101"),
    ],
)
def test_generation_keeps_to_the_range(kind, low, high):
    reader, rng = ValueReader(kind, "en", (low, high)), random.Random(3)
    order = str if kind in ("date", "time") else float
    for text, value in (reader.generate(rng) for _ in range(20)):
        assert order(low) <= order(value) <= order(high)
        assert values(ValueReader(kind, "en"), text).count(value) == 1


def test_a_range_that_no_phrase_meets_is_refused():
    with pytest.raises(InputError, match="no date can be generated"):
        ValueReader("date", "en", ("0001-01-01", "0002-01-01")).generate(random.Random(0))


@pytest.mark.parametrize(
    ("pattern", "text", "value"),
    [
        ("[A-Z]{2}[0-9]{1,4}", "bee are one two", "BR12"),
        ("[A-Z]{2}[0-9]{1,4}", "double t forty five", "TT45"),
        ("[A-Z]{2}[0-9]{1,4}", "k for kitten x-ray double oh seven", "KX007"),
        ("[A-Z]{2}[0-9]{1,4}", "lima hotel to for", "LH24"),
        ("[A-Z]{2}[0-9]{1,4}", "ab12", "AB12"),
        ("[A-Z]{2}[0-9]{1,4}", "a b 12 345", None),
        (r"[a-z]{2}\d\d-\d[a-z]{2}", "A B 12 3CD", "ab12-3cd"),
        ("O[0-9]", "oh oh", "O0"),
    ],
)
def test_codes_are_spelt(pattern, text, value):
    assert ValueReader("code", "en", pattern=pattern).resolve(text) == value


@pytest.mark.parametrize(
    ("slot", "label", "value"),
    [
        ("amount", "dos mil", "2000"),
        ("amount", "2.000", "2000"),
        ("amount", "2.125", "2.125"),
        ("amount", "un montón", "1000"),
        ("amount", "mucho", None),
        ("timer", "8400", "8400"),
        ("city", "dos", "dos"),
    ],
)
def test_a_label_is_a_phrase_or_a_value(slot, label, value):
    amount = Slot(synonyms={"mil": ["un montón"]}, type="number")
    ontology = Ontology("es", slots={"amount": amount, "timer": Slot(type="duration")})
    expected = value and Item("inform", slot, value)
    assert resolve_label(Item("inform", slot, label), ontology) == expected


@pytest.mark.parametrize("language", languages())
@given(data=st.data())
def test_any_words_are_read_or_left(language, data):
    odd = ["0", "07", "9" * 25, "1/0", "-", ".", ":", "½", "٣", "99999999"]
    words = st.sampled_from(sorted(load_grammar(language).vocabulary)) | st.sampled_from(odd)
    text = " ".join(data.draw(st.lists(words, max_size=4)))
    for kind in TYPES:
        reader = ValueReader(kind, language)
        assert all(reader.resolve(each) == each for each in values(reader, text)[:1])


def test_a_language_with_no_grammar_is_pointed_out():
    assert coverage_note("en-GB") == ""
    assert "number words" in coverage_note("uk")
    assert "number words" not in coverage_note("xx")


def test_the_command(cli, monkeypatch):
    now = "--now", "2030-05-01T09:00"
    assert cli("read-value", "date", "mañana", "nunca", "--language", "es", *now)[:2] == (
        0,
        "2030-05-02\n\n",
    )
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"ten\r\n\nsixty\n-3")))
    assert cli("read-value", "number", "--range", "-5", "20")[1] == "10\n\n\n-3\n"
    code, _, error = cli("read-value", "code", "a", "--pattern", "A+")
    assert code == 1
    assert "only literals" in error


def test_the_manuals_first_command(examples, shell):
    (command,), (output,) = examples("values", "sh")[:1], examples("values", "text")[:1]
    assert shell("bash", "-ec", command).stdout == output
