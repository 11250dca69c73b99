import gzip
import json
import shlex
from xml.etree import ElementTree

import pytest

from slu.errors import InputError
from slu.graph.corpus import combine_all, read_sources
from slu.graph.settings import InputSettings
from slu.graph.sources import read_ctm_source, top_text
from slu.kaldi.nbest import Hypothesis
from slu.kaldi.tables import read_table
from slu.scoring.edits import count_edits


def test_every_kind_of_source_votes(cli, write, tmp_path):
    write("list/text", "a-b-1 one TOO three\na-b-2 one two\na-b-10 x\nlast-1 end\n")
    write("list/score", "a-b-1 tensor(-1.0, device='cuda:0')\na-b-2 -1.1\na-b-10 -9\nlast-1 0\n")
    words = write("other/symbols", "<eps> 0\nWON 1\nTWO 2\nTHREE 3\n")
    lattice = write("lat.gz", gzip.compress(b"a-b\n0 1 1\n1 2 2\n2 3 3\n3\n\n"))
    sources = [
        *("--text", write("text", "a-b One two tree\nlast\nsilent\n")),
        *("--nbest", tmp_path / "list"),
        *("--ctm", write("ctm", "a-b 1 0 1 one\na-b 1 1 1 to\na-b 1 2 1 three\n")),
        *("--lattice", f"ark:gunzip -c {shlex.quote(str(lattice))} |", "--words", words),
    ]
    expected = "a-b one two three\nlast end\nsilent\n"
    assert cli("rover", "-", *sources)[:2] == (0, expected)
    assert cli("graph", tmp_path / "graphs", *sources)[0] == 0
    assert cli("best-path", tmp_path / "graphs", "-")[1] == expected
    assert cli("rover", "-", *sources, "--weight", 9)[1].startswith("a-b won two three\n")


def test_mistakes_get_one_message(cli, write, tmp_path):
    lattice = write("lat.txt", "u1\n0 1 5\n1\n")
    for words, message in [
        (["graph", tmp_path / "g"], "give a source"),
        (["graph", tmp_path / "g", "--lattice", lattice], "needs a symbol table"),
        (["graph", tmp_path / "g", "--lattice", "false |"], "failed with code 1"),
        (["rover", "-", "--nbest", tmp_path / "none"], "takes the directory"),
        (["rover", "-", "--text", lattice, "--beam", "wide"], "beam"),
        (["best-path", tmp_path / "g", "-"], "slu graph"),
    ]:
        code, _, errors = cli(*words)
        assert code == 1
        assert message in errors


def test_a_confusion_network_of_ids_needs_its_words(cli, write):
    assert "need a symbol table" in cli("rover", "-", "--sausages", write("a", "u [ 7 1 ]\n"))[2]
    words = write("b", "u [ 7 1 ]\nv [ up 1 ]\n")
    assert cli("rover", "-", "--sausages", words)[1] == "u 7\nv up\n"


def test_make_graphs_covers_the_set_and_records_its_weights(cli, write, tmp_path):
    lang = write("lang/ontology.yaml", "language: en").parent
    write("set/text", "u1 two beers\nu2 tea\nu3 water\n")
    data = write("set/utt2spk", "u1 s\nu2 s\nu3 s\n").parent
    write("set/hyps/poor/text", "u1-1 Two Bears\n")
    write("lists/good/set/text", "u1-1 2 beers\nu2-1 Tea!\n")
    config, out = write("c.yaml", "{sources: [poor, good], tune_weights: true}"), tmp_path / "out"
    options = "--config", config, "--hyps", tmp_path / "lists", "--valid", data
    assert cli("make-graphs", *options, lang, data, out)[0] == 0
    assert cli("best-path", out, "-")[1] == "u1 two beers\nu2 tea\nu3\n"
    assert read_table(out / "text") == {"u1": "Two Bears", "u2": "Tea!", "u3": ""}
    weights = json.loads((out / "settings.json").read_text())["weights"]
    assert weights["good"] > weights["poor"]
    long = write("long", f"u1 {'a ' * 1001}\nu2 tea\n")
    write("set/hyps/poor/text", f"u1-1 {'a ' * 1001}\nu2-1 tea\n")
    assert "u1 counts as empty" in cli("make-graphs", lang, data, out)[2]
    assert cli("best-path", out, "-")[1] == "u1\nu2 tea\nu3\n"
    assert "u1: it has 1001" in cli("graph", out, "--text", long)[2]
    write("set/hyps/poor/text", "x1-1 tea\n")
    assert "keys are like 'x1'" in cli("make-graphs", lang, data, out)[2]


def test_words_stay_text_in_a_drawing(cli, write, tmp_path, program):
    program("dot")
    odd = ["<script>", "\\n", "&lt", "a'b\\"]
    cli("graph", tmp_path / "g", "--text", write("text", f'u"1 {" ".join(odd)}\n'))
    assert cli("draw", tmp_path / "g", 'u"1', tmp_path / "u.svg")[0] == 0
    shown = {each.text for each in ElementTree.parse(tmp_path / "u.svg").findall(".//{*}text")}
    assert {'u"1: words', *(f"{word} / 1" for word in odd)} <= shown


def test_rover_is_close_to_sctk_on_its_own_example(cli, formats, tmp_path):
    systems = [word for n in "123" for word in ("--ctm", formats / f"ctm/sys{n}.ctm")]
    assert cli("rover", tmp_path / "out", *systems)[0] == 0
    ours, theirs = read_table(tmp_path / "out"), read_ctm_source(formats / "ctm/rover.ctm")
    assert ours.keys() == theirs.keys()
    pairs = ((top_text(theirs[key]).split(), ours[key].split()) for key in ours)
    assert count_edits(pairs).rate < 2


def test_an_input_stops_where_most_utterances_are_in_no_source(write, caplog):
    data = write("set/utt2spk", "".join(f"u{n:02} s\n" for n in range(30))).parent
    few = write("few", "u00 a\nu01 b\nu02 c\n")
    silent = write("silent", "".join(f"u{n:02}\n" for n in range(3, 16)))
    with pytest.raises(InputError, match=r"27 of 30 utterances .* such as 'u03'"):
        read_sources({"a": few}, data, InputSettings())
    assert list(read_sources({"a": few, "b": silent}, data, InputSettings())) == ["a", "b"]
    assert caplog.messages == [
        f"{few} lacks 27 of 30 utterances",
        f"{silent} lacks 17 of 30 utterances",
    ]


def test_a_set_stops_where_most_utterances_are_past_a_limit():
    long, short = {"a": [Hypothesis("a " * 1001)]}, {"a": [Hypothesis("a")]}
    assert len(list(combine_all([("u1", long), ("u2", short)], InputSettings(), None))) == 2
    with pytest.raises(InputError, match="2 of 3 utterances have no word graph"):
        list(combine_all([("u1", long), ("u2", short), ("u3", long)], InputSettings(), None))
