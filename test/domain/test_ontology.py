import pytest

from slu.domain.items import parse_item
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.schema import read_yaml

AWKWARD = ["007", "no", "1.10", "null", "a-b", "a=b", "a; b", "(a)", 'say "a"', "~", "2020-01-01"]


def test_values_come_back_as_written(write, tmp_path):
    listed = "".join(f"\n      - {value} " for value in AWKWARD)
    write("many.txt", "\ufeff" + "".join(f" v{n} \r\n" for n in range(50)))
    write("lexicon.txt", "v1 a b\n")
    slots = f"  a:\n    values:{listed}\n  b: {{values: many.txt, open: true}}\n  c:\n"
    slots += "  d: {type: time, range: [09:00, 17:30]}\n  e: {type: code, pattern: '[A-C]{2}'}\n"
    path = write("o.yaml", f"language: no\npronunciations: lexicon.txt\nslots:\n{slots}")
    ontology = Ontology.load(path)
    assert ontology.language == "nb"
    assert list(ontology.slots["a"].values) == AWKWARD
    assert ontology.slots["b"].values[:2] == ("v0", "v1")
    ontology.save(tmp_path / "lang")
    assert Ontology.load(tmp_path / "lang") == ontology


def test_saved_lists_keep_their_names(write, tmp_path):
    for name in ("in/lists/towns.txt", "in/lexicon/towns.txt", "towns.txt", "in/lexicon.txt"):
        write(name, f"{name}\nLeeds\n")
    write("in/phones.txt", "Leeds l i d z\n")
    far, many = write("far/sizes.txt", "small\n"), [f"v{n}" for n in range(40)]
    slots = {
        "origin": ("lists/towns.txt", "lists/towns.txt"),
        "destination": ("./lists/towns.txt, synonyms: {York: Jorvik}", "lists/towns.txt"),
        "stop": ("lexicon/towns.txt", "lexicon/towns.txt"),
        "above": ("../towns.txt", "lexicon/towns_2.txt"),
        "size": (far, "lexicon/sizes.txt"),
        "word": ("lexicon.txt", "lexicon_2.txt"),
        "a/b": (many, "lexicon/a_b.txt"),
        "same": (many, "lexicon/a_b.txt"),
        "few": (["x"], ["x"]),
    }
    text = "".join(f"  {name}: {{values: {given}}}\n" for name, (given, _) in slots.items())
    path = write("in/o.yaml", f"language: en\npronunciations: phones.txt\nslots:\n{text}")
    ontology = Ontology.load(path)
    ontology.save(tmp_path / "out/lang")
    saved = read_yaml(tmp_path / "out/lang/ontology.yaml")["slots"]
    assert {name: saved[name]["values"] for name in slots} == {n: s[1] for n, s in slots.items()}
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["lang"]
    loaded = Ontology.load(tmp_path / "out/lang")
    assert (loaded.slots, loaded.pronunciations) == (ontology.slots, ontology.pronunciations)
    assert ["a/b", "same"] in [names for _, names in loaded.lexicons()]


def test_a_value_list_as_people_save_it(write):
    path = write("o.yaml", "language: en\nslots: {a: {values: a.txt}}")
    write("a.txt", "New\xa0York\xa0\n")
    (value,) = Ontology.load(path).slots["a"].values
    assert value == "New York" == parse_item("inform(a=New\xa0York)").value
    write("a.txt", "\n")
    with pytest.raises(InputError, match=r"a\.txt is empty"):
        Ontology.load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slots: {a: {valeus: [x]}}", "unknown key 'valeus'.*Did you mean 'values'"),
        ("slots: {a: {values: x.txt}}", "there is no file"),
        ("slots:\n  a: {}\n  a: {}", "o.yaml:4.*given twice"),
        ("slots: {a: {range: [1, 2]}}", "slot a: a range needs the type"),
        ("slots: {a: {type: number, range: [9, 2]}}", r"Write \[2, 9\]"),
        ("slots: {a: {type: date, range: [2020-02-30, today]}}", "as in .1900-01-01, today"),
        ("slots: {a: {type: time, range: ['09:00']}}", "its two ends"),
        ("slots: {a: {type: number, pattern: A}}", "only a slot with 'type: code'"),
        ("slots: {a: {type: code, pattern: 'A+'}}", r"in the pattern 'A\+': \+ cannot stand"),
        ("slots:\n\ta: {}", "o.yaml:3.*Indent with spaces"),
        ("acts: " + "[" * 60 + "]" * 60, "limit of 50"),
        ("acts: !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
    ids=range(12),
)
def test_mistakes_are_explained(write, text, message):
    with pytest.raises(InputError, match=message):
        Ontology.load(write("o.yaml", f"language: en\n{text}"))
