"""Files as other tools and people write them: the clean file's result, or a message."""

import json
import zipfile

import pytest

from slu.corpora.datadir import DataDir
from slu.corpora.prepare import format_of, prepare, read_corpus
from slu.errors import InputError

CLEAN = [("to New York", "go(); inform(city=New York)"), ("to Oslo", "go(); inform(city=Oslo)")]


def turns(path, name="train"):
    return [(t.text, str(t.meaning)) for t in read_corpus(format_of(path), path, {}).sets[name]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rasa.csv", "text,intent\nto [New York](city),go\nto [Oslo](city),go()"),
        ("rasa.tsv", 'text\tintent\nto [New York]{"entity": "city"}\tgo\nto [Oslo](city)\tgo'),
        ("snips.csv", "text,intent\nto [city](New York),go\nto [city](Oslo),go"),
        ("snips.txt", "go\tto [city:place](New York)\ngo\tto [city](Oslo)"),
        (
            "wide.csv",
            "text,labels\nto New York,go（）；inform（city＝New York）\nto [city:Oslo],go",
        ),
        ("a.conll", "# intent: go\nto\tO\nNew York\tU-city\n\n# intent: go\nto O\nOslo B-city"),
        ("b.conll", "# intent: go\nto O\nNew B-city\nYork L-city\n\n#intent=go\nto O\nOslo U-city"),
        (
            "excel.txt",
            "text\tintent\r\nto [city:New York]\tgo\r\nto [city:Oslo]\tgo".encode("utf-16"),
        ),
        (
            "massive.jsonl",
            "\n".join(
                json.dumps(
                    {
                        "partition": "train",
                        "intent": "go",
                        "utt": "",
                        "annot_utt": f"to [city : {x}]",
                    }
                )
                for x in ("New York", "Oslo")
            ),
        ),
    ],
)
def test_each_gives_the_clean_files_result(write, name, content):
    assert turns(write(name, content)) == CLEAN


def test_a_workbook(tmp_path):
    rows = [["My data"], ["Sentence", "Labels"], *CLEAN]
    cells = "".join(
        "<row>" + "".join(f'<c t="inlineStr"><is><t>{x}</t></is></c>' for x in row) + "</row>"
        for row in rows
    )
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    files = {
        "_rels/.rels": link.format(f"{kind}/officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link.format(f"{kind}/worksheet", "worksheets/a.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets><sheet name="A" r:id="a"/></sheets>'
        "</workbook>",
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{cells}<row><c><v>7</v></c></row>"
        "</sheetData></worksheet>",
    }
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as book:
        for name, text in files.items():
            book.writestr(name, text)
    assert turns(path) == [*CLEAN, ("7", "")]


def test_several_intents_and_a_time_in_brackets(write):
    path = write("a.csv", "text,intent\nat [10:30],fly; book\n")
    assert turns(path) == [("at [10:30]", "fly(); book()")]


def test_rasas_values_roles_and_groups(write):
    def mark(words, **more):
        return f"[{words}]{json.dumps({'entity': 'city'} | more)}"

    text = f"{mark('NYC', value='New York', group=1)} or {mark('Oslo', role='to', group=2)}"
    ((_, meaning),) = turns(write("a.jsonl", json.dumps({"text": text, "intent": "go"})))
    assert meaning == "{inform(city=New York)}; {to(city=Oslo)}; go()"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,intent,Slot Labels\nto Oslo,go,inform(city=Oslo)", "column slot_labels"),
        ("a.csv", "text,intent,tags\nto Oslo,go,O B-city", "column tags"),
        ("a.tsv", 'text\tintent\n"hi\tgreet\nbye\tleave\n12"\tsize', 'a stray "'),
        ("a.csv", "text,intent\nto [Oslo](city),go", "Rasa's markup or Snips's"),
        ("a.csv", "text,intent\nup,FLY\naway,fly.", "would be two intents"),
        ("a.conll", "go O\nto O\nNew York B-city", "put tabs between"),
        ("a.xlsx", "text,intent", "cannot read this workbook"),
    ],
)
def test_what_is_ambiguous_is_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        turns(write(name, content))


def test_no_file_of_a_folder_is_passed_over_in_silence(write, caplog):
    folder = write("c/train.csv", "text,intent\nup,fly").parent
    write("c/testing.csv", "text,intent\ndown,land")
    write("c/more.csv", "text,intent\nleft,turn")
    assert turns(folder, "test") == [("down", "land()")]
    assert "more.csv is not read" in caplog.text
    write("c/dev.conll", "up O")
    with pytest.raises(InputError, match="differ in format"):
        turns(folder)


def test_a_test_file_with_no_labels_has_none_to_be_scored_by(write, tmp_path):
    write("c/train.csv", "text,intent\n" + "".join(f"to [city : {x}],go\n" for x in "abcdef"))
    prepare("auto", write("c/test.csv", "text\nto b").parent, tmp_path / "data", {}, None)
    test = DataDir(tmp_path / "data/test")
    assert (list(test.text.values()), test.semantic) == (["to b"], {})
    assert DataDir(tmp_path / "data/train").spans


def test_an_arpabet_lexicon_is_refused(write, tmp_path):
    write("lexicon.txt", "oslo AA1 Z L OW0")
    domain = write("domain.yaml", "{language: en, pronunciations: lexicon.txt, sentences: [hi]}")
    with pytest.raises(InputError, match="ARPAbet"):
        prepare("auto", domain, tmp_path / "data", {}, None)
