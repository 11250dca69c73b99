import random
from collections import Counter

import pytest

from slu.corpora.datadir import DataDir, list_sets
from slu.domain.ontology import Ontology
from slu.graph.settings import InputSettings
from slu.graph.sources import read_source, top_text
from slu.kaldi.nbest import Hypothesis


@pytest.fixture
def merge(cli, contents, tmp_path):
    """Prepare each corpus and merge them. Gives the sets, which are valid, or else the error."""

    def merge(*corpora):
        parts = [tmp_path / f"parts/{number}" for number in range(len(corpora))]
        for corpus, part in zip(corpora, parts, strict=True):
            path, *options = corpus if isinstance(corpus, tuple) else [corpus]
            assert cli("prepare", "auto", path, part, *options)[0] == 0
        before = contents(tmp_path / "parts")
        code, _, merge.messages = cli("merge-data", tmp_path / "out", *parts)
        assert contents(tmp_path / "parts") == before
        if code:
            return merge.messages
        sets = list_sets(tmp_path / "out")
        for path in sets.values():
            code, _, faults = cli("validate", path)
            assert code == 0, faults
        return {name: DataDir(path) for name, path in sets.items()}

    return merge


def sheet(write, name, count, columns="sentence,labels", row="{name} {n},bye()"):
    rows = (row.format(name=name, n=n) for n in range(count))
    return write(f"{name}.csv", "\n".join([columns, *rows]))


def test_two_files_give_what_their_folder_gives(merge, cli, write, contents, tmp_path):
    merge(sheet(write, "in/train", 30), sheet(write, "in/test", 4))
    assert cli("prepare", "auto", tmp_path / "in", tmp_path / "whole")[0] == 0
    assert contents(tmp_path / "out") == contents(tmp_path / "whole")


def test_templates_and_logs_are_learnt_together(merge, domain, write, tmp_path):
    logs = sheet(write, "logs", 20, "asr,labels", "tie {n},inform(food=thai); inform(size={n})")
    sets = merge(domain(), logs)
    sizes = {name: (len(data.speakers), len(data.generated)) for name, data in sets.items()}
    assert sizes == {"train": (46, 30), "valid": (2, 0), "dev": (2, 0)}
    train = sets["train"]
    assert not train.is_generated
    assert train.transcripts.keys() == train.spans.keys() == train.generated
    given = read_source(train.sources["given"])
    assert dict(given) == {key: [Hypothesis(text)] for key, text in train.text.items()}
    slots = Ontology.load(tmp_path / "out/lang").slots
    assert (slots["food"].closed, slots["size"].open) == (True, True)


def test_a_test_file_adds_real_sentences_and_nothing_else(merge, domain, write, tmp_path):
    sets = merge(domain(language="es"), sheet(write, "test", 3, row="hola {n},inform(new=x)"))
    assert [name for name, data in sets.items() if not data.is_generated] == ["test"]
    assert list(sets["test"].text.values()) == ["hola 0", "hola 1", "hola 2"]
    assert Ontology.load(tmp_path / "out/lang") == Ontology.load(tmp_path / "parts/0/lang")


def test_two_languages_are_refused(merge, domain, write):
    error = merge(domain(), (sheet(write, "a", 5), "language=es"))
    assert "language 'en'" in error
    assert "in 'es'" in error


def test_written_ontologies_are_joined(merge, domain, tmp_path):
    other = domain("other.yaml")
    other.write_text(other.read_text().replace("thai", "irish").replace("hellenic", "athenian"))
    assert all(data.is_generated for data in merge(domain(), other).values())
    food = Ontology.load(tmp_path / "out/lang").slots["food"]
    assert food.values == ("thai", "greek", "irish")
    assert food.synonyms == {"greek": ["hellenic", "athenian"]}


def test_a_slot_with_two_types_is_refused(merge, domain):
    other = domain("other.yaml")
    other.write_text(other.read_text().replace("food: {values", "food: {type: number, values"))
    assert "the slot 'food' a different type" in merge(domain(), other)


def test_only_ids_that_clash_get_a_prefix(merge, kaldi_set):
    first, second = [f"a{n}" for n in range(5)], [f"b{n}" for n in range(5)]
    sets = merge(kaldi_set("x", first), kaldi_set("y", second), kaldi_set("z", first))
    keys = [key for data in sets.values() for key in data.text]
    assert sorted(keys) == [*first, *second, *(f"c3-{key}" for key in first)]


def test_held_out_utterances_have_hypotheses_of_their_own(merge, write):
    logs = sheet(write, "logs", 10, "sentence,asr,labels", "bye {n},buy {n},bye()")
    sets = merge(sheet(write, "written", 100), logs)
    for name in ("valid", "dev"):
        (hypotheses,) = read_source(sets[name].sources["given"]).values()
        assert hypotheses[0].text.startswith("buy")


def test_lattices_keep_their_scores_beside_generated_text(merge, domain, kaldi_set, write):
    keys = [f"u{n}" for n in range(10)]
    entries = (f"{key}\n0 1 a 1,0,\n0 1 b 0,5,\n1 0,0,\n\n" for key in keys)
    write("in/hyps/x/lat.txt", "".join(entries))
    train = merge(domain(), kaldi_set("in", keys))["train"]
    for scale, best in ((0.1, "b"), (1.0, "a")):
        source = read_source(train.sources["x"], InputSettings(acoustic_scale=scale))
        expected = {k: text if k in train.generated else best for k, text in train.text.items()}
        assert {key: top_text(source[key]) for key in train.text} == expected


def test_recordings_with_and_without_segments(merge, kaldi_set, write):
    keys = [f"u{n}" for n in range(5)]
    write("cut/wav.scp", "u0 cat long.wav |\n")
    cut = kaldi_set("cut", keys, segments="u0 1 2")
    whole = kaldi_set("whole", keys, **{"wav.scp": "cat short.wav |"})
    found = Counter()
    for data in merge(whole, cut).values():
        for recording, *times in map(str.split, data.table("segments").values()):
            found[data.table("wav.scp")[recording], *times] += 1
    assert found == {("cat short.wav |", "0", "-1"): 5, ("cat long.wav |", "1", "2"): 5}


def test_recordings_that_are_left_out_are_reported(merge, domain, kaldi_set):
    spoken = kaldi_set("in", [f"u{n}" for n in range(5)], **{"wav.scp": "cat a.wav |"})
    assert not merge(domain(), spoken)["train"].table("wav.scp")
    assert "wav.scp is left out, as it lacks 30 utterances" in merge.messages


def test_unlabelled_utterances_do_not_become_ones_with_no_items(merge, domain, kaldi_set):
    assert "has no labels" in merge(domain(), kaldi_set("in", "abcde", semantic=None))


def test_released_directories_merge(cli, kaldi_set, write, tmp_path):
    for name in ("a/train", "a/valid", "a/test", "a/sources/x/train", "b/train", "b/valid"):
        kaldi_set(name, [name.replace("/", "_")])
    write("a/lang/ontology.yaml", "language: fr")
    assert cli("merge-data", tmp_path / "out", tmp_path / "a", tmp_path / "b")[0] == 0
    assert list(DataDir(tmp_path / "out/valid").text) == ["a_valid", "b_valid"]
    assert (tmp_path / "out/sources/x/train/text").is_file()
    assert "only read" in cli("merge-data", tmp_path / "a", tmp_path / "a", tmp_path / "b")[2]


@pytest.mark.parametrize("seed", range(8))
def test_every_utterance_keeps_its_own_lines(seed, merge, write):
    rng, corpora, expected = random.Random(seed), [], {}
    for part in "abc":
        is_scored, lines = rng.random() < 0.5, {"text": [], "semantic": [], "utt2spk": []}
        lines |= {"hyps/x/text": []} | ({"hyps/x/score": []} if is_scored else {})
        for key in map(str, rng.sample(range(40), 12)):
            text, scores = f"{part} {key}", [-1.0, -2.5] if is_scored else [None, None]
            expected[text] = [Hypothesis(f"{text} {n}", s) for n, s in enumerate(scores, 1)]
            lines["text"].append(f"{key} {text}")
            lines["semantic"].append(f"{key} inform(id={text})")
            lines["utt2spk"].append(f"{key} {rng.randrange(15)}")
            for rank, (words, score) in enumerate(expected[text], 1):
                lines["hyps/x/text"].append(f"{key}-{rank} {words}")
                lines.get("hyps/x/score", []).append(f"{key}-{rank} {score}")
        paths = [write(f"{part}/{name}", "\n".join(rows)) for name, rows in lines.items()]
        corpora.append(paths[0].parent)
    found, speakers = {}, []
    for data in merge(*corpora).values():
        source = read_source(data.sources["x"])
        found |= {text: source[key] for key, text in data.text.items()}
        assert all(data.semantic[key][0].value == text for key, text in data.text.items())
        speakers += set(data.speakers.values())
    assert found == expected
    assert len(speakers) == len(set(speakers))
