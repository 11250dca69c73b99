import json

import pytest

from slu.corpora import catslu, conll, mtod
from slu.corpora.datadir import DataDir
from slu.domain.items import Item, format_items
from slu.errors import InputError

SAID = [
    {
        "wav_id": "w1",
        "manual_transcript": "(side)放(unknown)晴天",
        "asr_1best": "null",
        "semantic": [["inform", "歌曲名", "晴天"], ["request", "歌手名"]],
    },
    {"wav_id": "w2", "manual_transcript": "(noise)", "asr_1best": "Input-Asr-None", "semantic": []},
]


def test_catslus_release_layout(write, tmp_path):
    dialogues = json.dumps([{"dlg_id": "d", "utterances": SAID}])
    slots = {"informable": {"歌曲名": "./lexicon/songs.txt"}, "requestable": ["歌手名"]}
    folder = "catslu_traindev/data/music"
    write(f"{folder}/ontology.json", json.dumps({"acts": {"inform": True}, "slots": slots}))
    write(f"{folder}/lexicon/songs.txt", "晴天\n")
    write(f"{folder}/train.json", dialogues)
    audio = write(f"{folder}/audios/w1.wav", b"")
    write("catslu_test/data/music/test.json", dialogues)
    for root in (tmp_path, tmp_path / "catslu_traindev"):
        corpus = catslu.read(root, "music")
        first, second = corpus.sets["train"]
        assert (first.text, first.wav, second.text) == ("放晴天", str(audio), "")
        assert first.items == [Item("inform", "歌曲名", "晴天"), Item("request", "歌手名")]
        assert [turn.hyps["given"][0].text for turn in (first, second)] == ["", ""]
        assert [turn.wav for turn in corpus.sets["test"]] == [None, None]
        assert corpus.ontology.slots["歌曲名"].values == ("晴天",)
        assert "歌手名" in corpus.ontology.slots


def test_catslus_two_layouts_agree_on_the_real_data(corpora, write, tmp_path):
    released = corpora.parent / "formats/catslu/map_train_release_layout.json"
    write("data/map/train.json", released.read_bytes())
    write("data/map/ontology.json", '{"acts": [], "slots": {}}')
    full, simple = (
        catslu.read(tmp_path).sets["train"],
        catslu.read(corpora / "catslu").sets["train"],
    )
    assert len(full) == 5093
    assert [(turn.key, turn.text, turn.hyps) for turn in full] == [
        (turn.key, turn.text, turn.hyps) for turn in simple
    ]


def test_mtod_offsets_count_characters(write, tmp_path):
    tokens = json.dumps({"tokenizations": [{"tokens": ["¿", "mañana", "lloverá", "aquí", "?"]}]})
    write(
        "es/train-es.tsv",
        f"weather/find\t1:7:datetime,16:20:a/b\t¿Mañana lloverá aquí?\tes\t{tokens}\n",
    )
    (turn,) = mtod.read(tmp_path).sets["train"]
    assert turn.tags == ["O", "B-inform(datetime)", "O", "B-inform(a/b)", "O"]
    assert format_items(turn.items) == "weather/find(); inform(datetime=mañana); inform(a/b=aquí)"


def test_mtod_gives_a_turn_for_every_line(corpora):
    sizes = {name: len(turns) for name, turns in mtod.read(corpora / "mtod").sets.items()}
    assert sizes == {"train": 3616, "dev": 1983, "test": 3043}


@pytest.mark.parametrize(
    "text",
    [
        "# intent: fly\nto O\nNew B-city\nYork I-city\n\n\n# O\n",
        "-DOCSTART- -X- O\r\n\r\n# intent = fly\r\n"
        "to\tTO\tO\r\nNew NNP I-city\r\nYork NNP I-city\r\n\r\n# X O",
        "# text: to New York\n# intent: fly\n"
        "1\tto\tx\tNoLabel\n2\tNew\tx\tB-city\n3\tYork\tx\tE-city\n\n1\t#\tx\tO",
    ],
)
def test_conll_dialects(write, text):
    first, second = conll.read(write("any.conll", text)).sets["train"]
    assert (first.text, format_items(first.items)) == (
        "to New York",
        "fly(); inform(city=New York)",
    )
    assert (second.text, second.items) == ("#", [])


def test_a_conll_line_without_a_tag_is_named(write):
    with pytest.raises(InputError, match=r"train.txt:2: expected a token and then its tag"):
        conll.read(write("train.txt", "to O\nRome\n").parent)


def test_a_conll_folder_becomes_data_directories(cli, write, tmp_path):
    write("in/es.train.iob", "".join(f"a O\nc{n} B-city\n\n" for n in range(10)))
    write("in/es.test.iob", "a O\nLugo B-city\n")
    assert cli("prepare", "conll", tmp_path / "in", tmp_path / "out", "language=es")[0] == 0
    assert DataDir(tmp_path / "out/test").spans == {"test000001": [(2, 6, Item("inform", "city"))]}
    assert len(DataDir(tmp_path / "out/valid").text) == 1
