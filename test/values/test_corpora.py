"""Real data. The floors are under the figures of docs/values.md."""

import csv
import json
import zlib
from collections import Counter
from datetime import datetime

import pytest

from slu.domain.ontology import Ontology, Slot
from slu.domain.pronunciation import Pronouncer
from slu.values.lattice import nbest_graph
from slu.values.reader import FIXED_NOW, slot_reader
from slu.values.search import TypedSearch, rank_readings
from slu.values.spelling import SpellingIndex

VALID = 3


def rows(path, **options):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, **options))


def test_the_phrases_of_five_languages(corpora):
    right, wrong, total = Counter(), Counter(), Counter()
    for row in rows(corpora / "values/values.tsv", delimiter="\t", quoting=csv.QUOTE_NONE):
        language, now = row["language"], datetime.fromisoformat(row["now"] or str(FIXED_NOW))
        total[language] += 1
        for reading in slot_reader(Slot(type=row["type"]), language).read(row["text"], now)[:1]:
            (right if reading.value in row["value"].split("|") else wrong)[language] += 1
    for language, count in total.items():
        print(f"{language}: {right[language]} right and {wrong[language]} wrong of {count}")
        assert right[language] >= 0.8 * count
    assert wrong.total() <= 0.02 * total.total()


@pytest.mark.slow
@pytest.mark.parametrize(("slot", "floor"), [("postcode", 0.78), ("name", 0.68), ("dob", 0.75)])
def test_real_callers(corpora, slot, floor):
    records = {row["scenario_id"]: row[slot] for row in rows(corpora / "evi/data/records.en.csv")}
    ontology = Ontology("en-gb", slots={"dob": Slot(type="date", range=("1900-01-01", "today"))})
    typed = TypedSearch(ontology, Pronouncer("en-gb"))
    index = SpellingIndex({value: value for value in records.values()}, "en-gb")
    first, among_five = [], []
    for turn in rows(corpora / "evi/data/dialogues.en.tsv", delimiter="\t"):
        is_valid = zlib.crc32(turn["speaker_id"].encode()) % 5 == VALID
        if is_valid and turn["item"] == slot and (reference := records.get(turn["scenario_id"])):
            graph = nbest_graph(json.loads(turn["nbest"]), "en-gb")
            if slot == "dob":
                found = rank_readings(typed.search(graph)[slot], graph)[:5]
            else:
                found = index.search(graph)
            first.append(reference in [each.value for each in found[:1]])
            among_five.append(reference in [each.value for each in found])
    print(f"{slot}: {sum(first)} first and {sum(among_five)} among five, of {len(first)}")
    assert sum(first) >= floor * len(first)
