import pytest

from slu.corpora import records
from slu.corpora.prepare import format_of
from slu.domain.items import Item, format_items
from slu.errors import InputError

EXPECTED = [("to Oslo, please", "go(); inform(city=Oslo)"), ("007", "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'sentence,labels\n"to Oslo, please",go(); inform(city=Oslo)\n007,\n'),
        (
            "a.CSV",
            "\ufeffMy data;\r\n\r\nText ;Labels\r\n"
            'to Oslo, please;"go(); inform(city=Oslo)"\r\n;\r\n007\r\n',
        ),
        ("a.csv", 'intent, utterance, notes\ngo, "to [city : Oslo],\nplease", x\n,007,\n'),
        ("a.tsv", "labels\tsentence\ngo(); inform(city=Oslo)\tto Oslo, please\n\t007"),
        ("a.txt", "go\tto [city : Oslo], please\n\n007\n"),
        (
            "a.jsonl",
            '{"text": "to Oslo, please", "labels": [["go"], {"act": "inform", "slot": "city", '
            '"value": "Oslo"}]}\n{"text": "007"}',
        ),
        (
            "a.jsonl",
            '{"sentence": "x", "sentence_annotation": "to [city : Oslo], please", "intent": "go"}\n'
            '{"sentence": "007", "labels": []}',
        ),
    ],
)
def test_every_form_gives_the_same_turns(write, name, text):
    path = write(name, text)
    assert format_of(path) == "records"
    turns = records.read(path).sets["train"]
    assert [(turn.text, format_items(turn.items)) for turn in turns] == EXPECTED


def test_the_optional_columns(write):
    audio = write("clips/1.wav", b"")
    header = "id,speaker,set,sentence,labels,audio,ASR output,context\n"
    rows = "u 1,s,train,hi,hello(),clips/1.wav,high,welcome()\nu2,s,Test,no,,,,\n"
    sets = records.read(write("a.csv", header + rows)).sets
    (turn,) = sets["train"]
    assert (turn.key, turn.speaker, turn.wav) == ("u_1", "s", str(audio))
    assert (turn.hyps["given"][0].text, format_items(turn.context)) == ("high", "welcome()")
    assert [each.key for each in sets["test"]] == ["u2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hi,hello()\n", "no row names the columns"),
        ("sentence,labels\nhi, there,hello()\n", "a.csv:2: more cells than columns"),
        ('sentence,labels\n"hi,hello()\nbye,bye()\n', "a.csv:3: unexpected end"),
        ("sentence,labels\nhi,hello()\nno,deny(a=\n", "a.csv:3: cannot read the item"),
        ("sentence,lables\nhi,hello()\n", "the column lables seems to hold labels"),
        ("sentence,lables\nhi,hello\n", "Add a column named labels"),
        ("sentence,labels,audio\nhi,hello(),touch x |\n", "no audio file"),
    ],
)
def test_mistakes_are_explained(write, text, message):
    with pytest.raises(InputError, match=message):
        records.read(write("a.csv", text))


def test_a_json_zero_is_read_as_a_spreadsheets_is(write):
    lines = write("a.jsonl", '{"id": 0, "speaker": 0, "text": 0, "label": 0, "intent": null}')
    sheet = write("a.csv", "id,speaker,text,label,intent\n0,0,0,0,\n")
    (one,), (other,) = (records.read(path).sets["train"] for path in (lines, sheet))
    assert one == other
    assert (one.key, one.speaker, one.items) == ("0", "0", [Item("0")])


def test_the_groups_of_strings_and_of_objects_stay_apart(write):
    labels = '["{a()}", "{b()}", {"act": "c", "group": 0}, ["d"]]'
    (turn,) = records.read(write("a.jsonl", f'{{"text": "x", "labels": {labels}}}')).sets["train"]
    assert str(turn.meaning) == "{a()}; {b()}; {c()}; d()"
