import json
from datetime import datetime

import pytest

from slu.corpora.datadir import DataDir, list_sets
from slu.graph.sources import read_source, top_text

KEYS = [f"u{n:02}" for n in range(20)]


@pytest.fixture
def prepare(cli, tmp_path):
    def prepare(corpus, *options):
        code, _, messages = cli("prepare", "auto", corpus, tmp_path / "out", *options)
        assert code == 0, messages
        return {name: DataDir(path) for name, path in list_sets(tmp_path / "out").items()}, messages

    return prepare


def test_a_corpus_of_linked_sets_is_only_read(prepare, kaldi_set, contents, write, tmp_path):
    shared = kaldi_set("shared/data/train_all", KEYS[::-1], **{"wav.scp": "audio/a.wav"})
    audio = write("shared/audio/a.wav", b"")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/train").symlink_to(shared)
    before = contents(tmp_path / "shared")
    sets, _ = prepare(tmp_path / "mine")
    assert contents(tmp_path / "shared") == before
    assert [len(data.text) for data in sets.values()] == [16, 2, 2]
    assert set(sets["dev"].table("wav.scp").values()) == {str(audio)}
    origin = json.loads((tmp_path / "out/origin.json").read_text())
    assert (origin["split_off"], origin["drafted_ontology"]) == (["valid", "dev"], True)


@pytest.mark.parametrize("output", [".", "in", "in/train", "in/train/new", "in/eval", "link/new"])
def test_an_output_that_overlaps_a_set_is_refused(output, cli, kaldi_set, contents, tmp_path):
    (tmp_path / "link").symlink_to(kaldi_set("in/train", KEYS))
    (tmp_path / "in/eval").symlink_to(kaldi_set("elsewhere", ["e1"]))
    before = contents(tmp_path)
    code, _, error = cli("prepare", "kaldi", tmp_path / "in", tmp_path / output)
    assert (code, "only read" in error, contents(tmp_path)) == (1, True, before)


@pytest.mark.parametrize("name", ["eval", "valid", "summary.txt"])
def test_nothing_is_written_through_a_link(name, cli, kaldi_set, tmp_path):
    kaldi_set("in/train", KEYS)
    kaldi_set("in/eval", ["e1"])
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).symlink_to(tmp_path / "elsewhere")
    assert "already holds data" in cli("prepare", "kaldi", tmp_path / "in", tmp_path / "out")[2]
    assert not (tmp_path / "elsewhere").exists()


def test_every_set_is_checked_and_kept(prepare, cli, kaldi_set, write, tmp_path):
    kaldi_set("in/train", KEYS)
    for name in ("eval", "test_noisy", "lang_test", "local", "sources"):
        kaldi_set(f"in/{name}", ["e1", "e2"])
    write("in/eval/now", "e1 tomorrow\n")
    error = cli("prepare", "auto", tmp_path / "in", tmp_path / "out")[2]
    assert "eval/now:1: e1: 'tomorrow' is not an ISO time" in error
    write("in/eval/now", "e1 2027-03-05T19:30\n")
    sets, messages = prepare(tmp_path / "in")
    assert list(sets) == ["train", "valid", "eval", "test_noisy"]
    assert "test_noisy: 2 utterances" in messages
    assert sets["eval"].now == {"e1": datetime(2027, 3, 5, 19, 30)}


def test_further_tables_and_hypotheses_follow_their_utterances(prepare, kaldi_set, write, tmp_path):
    kaldi_set("in/data/train", KEYS, utt2lang="en-{}", spk2gender="f", **{"hyps/best": "hi {}"})
    write("in/lats/a.slf", "N=2 L=1\nI=0\nI=1\nJ=0 S=0 E=1 W=hello\n")
    write("in/data/train/hyps/htk/slf.scp", "".join(f"{key} lats/a.slf\n" for key in KEYS))
    write("in/data/train/README", "notes\n")
    for data in prepare(tmp_path / "in/data")[0].values():
        assert data.table("utt2lang") == {key: f"en-{key}" for key in data.text}
        assert data.table("spk2gender").keys() == data.text.keys()
        key = min(data.text)
        found = [top_text(read_source(path)[key]) for path in data.sources.values()]
        assert found == [f"hi {key}", "hello"]


def test_an_old_split_is_taken_out_of_a_refreshed_train(prepare, cli, kaldi_set, write, tmp_path):
    kaldi_set("in/train", KEYS)
    kaldi_set("in/valid", KEYS[:2])
    kaldi_set("in/dev", ["s-u02"], utt2spk="s")
    sets, messages = prepare(tmp_path / "in")
    assert list(sets["train"].text) == KEYS[3:]
    assert "3 of 20 utterances" in messages
    kaldi_set("in/valid", KEYS[:15])
    assert "most of the set" in cli("prepare", "auto", tmp_path / "in", tmp_path / "other")[2]


def logs(write, form):
    """Twenty labelled utterances with no transcript, whose second hypothesis holds the value."""
    if form == "jsonl":
        row = {"asr": ["tie food", "thai food", "thai"], "labels": "inform(food=thai)"}
        return write("logs.jsonl", f"{json.dumps(row)}\n" * 20)
    lists = (f"{key}-1 tie food\n{key}-2 thai food\n{key}-3 thai\n" for key in KEYS)
    write("logs/hyps/given/text", "".join(lists))
    return write("logs/semantic", "".join(f"{key} inform(food=thai)\n" for key in KEYS)).parent


@pytest.mark.parametrize("form", ["jsonl", "kaldi"])
def test_labels_choose_a_missing_transcript_only_for_training(form, prepare, cli, write):
    sets, _ = prepare(logs(write, form))
    for name in ("train", "valid"):
        assert set(sets[name].text.values()) == {"thai food"}
        assert (sets[name].untranscribed, sets[name].transcripts) == (set(sets[name].speakers), {})
    assert not (sets["dev"].path / "text").exists()
    assert [cli("validate", data.path)[0] for data in sets.values()] == [0, 0, 0]


def test_a_sheet_may_lack_some_sentences(prepare, write):
    rows = [f"{name}{n},{name},,bye(),by,2027-01-0{n}" for name in ("train", "test") for n in "123"]
    rows += ["noise,test,,,uh,", "clear,test,bye,bye(),buy,"]
    sets, _ = prepare(write("a.csv", "\n".join(["id,set,sentence,labels,asr,now", *rows])))
    assert sets["test"].transcripts == {"clear": "bye", "noise": ""}
    assert sets["test"].text["test1"] == "by"
    assert sets["test"].now["test2"] == datetime(2027, 1, 2)


def test_training_needs_transcripts_or_hypotheses(cli, kaldi_set, tmp_path):
    corpus = kaldi_set("in", KEYS, text=None)
    assert "neither a transcript nor" in cli("prepare", "auto", corpus, tmp_path / "out")[2]


@pytest.mark.parametrize("form", ["csv", "kaldi"])
def test_a_lone_test_set_stays_one(form, prepare, kaldi_set, write):
    sheet = write("Test.csv", "sentence,labels\nhi,hello()\n")
    assert list(prepare(sheet if form == "csv" else kaldi_set("test", ["u1"]))[0]) == ["test"]


def test_a_folder_gives_its_domain_and_its_sheets(prepare, domain, write):
    folder = domain("in/domain.yaml").parent
    write("in/foods.csv", "thai\ngreek\n")
    path = folder / "domain.yaml"
    path.write_text(path.read_text().replace("[thai, greek]", "foods.csv"))
    write("in/requirements.txt", "slu\n")
    write("in/march.csv", "sentence,labels\n" + "".join(f"bye {n},bye()\n" for n in range(10)))
    write("in/my_test.csv", "sentence,labels\nsee you,bye()\n")
    sets, _ = prepare(folder)
    sizes = {name: (len(data.text), len(data.generated)) for name, data in sets.items()}
    assert sizes == {"train": (39, 30), "valid": (1, 0), "test": (1, 0)}
    assert not any(data.is_generated for data in sets.values())
