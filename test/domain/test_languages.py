from datetime import datetime

import pytest

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.languages import language_code
from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.domain.text import tokens
from slu.errors import InputError
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.packed.inner_values import InnerValues
from slu.values.reader import ValueReader

CODES = {
    "EN": "en",
    "en_AU": "en-au",
    "en-UK": "en-gb",
    "fr_FR.UTF-8": "fr-fr",
    "zh-Hant-TW": "zh-tw",
    "cmn": "zh",
    "deu": "de",
    "German": "de",
    "no": "nb",
    "jp": "ja",
}


@pytest.mark.parametrize("written", CODES)
def test_codes_as_people_write_them(written, write):
    ontology = Ontology.load(write("ontology.yaml", f"language: {written}"))
    assert ontology.language == CODES[written]
    assert Pronouncer(ontology.language).phones(tokens("16", ontology.language)) != ["1", "6"]


def test_a_region_counts_in_its_own_way_and_nonsense_is_refused():
    assert (tokens("16", "pt-br"), tokens("16", "pt")) == (["dezesseis"], ["dezasseis"])
    with pytest.raises(InputError, match="'Elvish' is no language"):
        language_code("Elvish")


def test_turkish_has_two_letters_i():
    assert tokens("ILIK İÇECEK", "tr") == tokens("ılık içecek", "tr") == ["ılık", "içecek"]
    assert tokens("ILIK", "tr") != tokens("ILIK", "en")


def test_japanese_is_matched_by_its_readings():
    domain = Domain(Ontology("ja", slots={"city": Slot(("東京", "神戸", "金沢"))}))
    found = [domain.recover(Item("inform", "city", x), 0.4) for x in ("こうべ", "カナザワ", "長崎")]
    assert [each and each[0].value for each in found] == ["神戸", "金沢", None]


@pytest.mark.parametrize(
    ("language", "text", "pieces"),
    [
        ("de", "die Garagenlampe", {"garage": "Garage", "lampe": "lampe"}),
        ("de", "das Straßenlicht", {"strasse": "Straße", "licht": "licht"}),
        ("de", "der Garagenofen", {"garage": "Garage", "ofen": "ofen"}),
        ("de", "die Tiefgarage und Badminton", {}),
        ("fr", "dans l’atelier", {"l": "l", "atelier": "atelier"}),
        ("ru", "в детской", {"детская": "детской"}),
        ("ru", "для детей", {}),
        ("tr", "garajdaki Van'a", {"garaj": "garajdaki", "van": "Van"}),
        ("en", "the garages", {}),
    ],
)
def test_values_inside_words(language, text, pieces):
    values = ("Garage", "Straße", "Bad", "Ofen", "atelier", "детская", "garaj", "Van")
    inner = InnerValues(Domain(Ontology(language, slots={"x": Slot(values)})), ["licht", "lampe"])
    words = tokens(text, language)
    opened = inner.open(Utterance("u", WordGraph.from_tokens(words), text))
    written, units = opened.written(opened.graph.best(), language)
    assert written == text
    assert {u.text: text[u.start : u.end] for u in units if u.text not in words} == pieces


@pytest.mark.parametrize(
    ("language", "kind", "text", "value"),
    [
        ("ru", "number", "сорока двух", "42"),
        ("ru", "number", "две тысячи сто", "2100"),
        ("ru", "date", "двадцать второго июня", "2027-06-22"),
        ("ru", "time", "без четверти девять", "08:45"),
        ("ru", "duration", "полтора часа", "5400"),
        ("ja", "number", "三千八百", "3800"),
        ("ja", "date", "来週の火曜日", "2027-03-09"),
        ("ja", "time", "夜九時半", "21:30"),
        ("tr", "number", "KIRK ALTI", "46"),
        ("tr", "time", "sekize çeyrek kala", "07:45"),
        ("zh-tw", "duration", "兩個半鐘頭", "9000"),
        ("zh-tw", "date", "國慶節", "2027-10-01"),
    ],
)
def test_typed_values(language, kind, text, value):
    assert ValueReader(kind, language).read(text, datetime(2027, 3, 3, 10))[0].value == value
