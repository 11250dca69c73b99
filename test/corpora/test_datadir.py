import pytest

from slu.corpora.datadir import DataDir
from slu.kaldi.tables import read_table

TABLES = {
    "text": "a1 cheap food\na2\nb1 bye\n",
    "semantic": "a1 inform(price=cheap)\na2\nb1 bye()\n",
    "tags": "a1 B-inform(price) O\na2\nb1 O\n",
    "utt2spk": "a1 a\na2 a\nb1 b\n",
    "spk2utt": "a a1 a2\nb b1\n",
    "hyps/x/text": "a1-1 sheep food\nb1-1 by\n",
}


@pytest.fixture
def make(write, tmp_path):
    def make(changes=(), name="set"):
        for table, content in (TABLES | dict(changes)).items():
            if content is not None:
                write(f"{name}/{table}", content)
        return tmp_path / name

    return make


def test_a_sound_directory_is_valid_and_fix_leaves_it_alone(cli, make):
    folder = make()
    assert cli("fix", folder)[:2] == (0, f"{folder} is valid: 3 utterances\n")
    assert not (folder / ".backup").exists()


def test_validate_reports_every_fault_with_its_line(cli, make):
    changes = {
        "text": "b1 bye\na1 cheap food\na2\na1 dear food\nc1 stray\n",
        "semantic": "a1 inform(price=\na2\nb1 bye()\n",
        "tags": "a1 O\na2\nb1 O\n",
        "hyps/x/score": "a1-1 high\n",
        "spk2utt": "a a1\n",
    }
    code, _, error = cli("validate", make(changes))
    assert code == 1
    for expected in [
        "text:2: 'a1' is out of order",
        "text:4: the key 'a1' is also on line 2",
        "text:5: the key 'c1' is not in utt2spk",
        "semantic:1: a1: cannot read",
        "tags:1: a1: 1 tags for 2 tokens",
        "score:1: a1-1: 'high' is not a score",
        "text:2: the key 'b1-1' is not in hyps/x/score",
        "spk2utt: it is missing, or disagrees",
    ]:
        assert expected in error


def test_fix_keeps_what_is_consistent_and_backs_up_the_rest(cli, make):
    text = "b1 bye\nb1 bye\na1 cheap food\na2\na1 dear food\nc1 stray\n"
    folder = make({"text": text, "spk2utt": None})
    code, _, messages = cli("fix", folder)
    assert code == 0
    assert "dropped a1" in messages
    assert "dropped c1" in messages
    assert (folder / "text").read_text() == "a2\nb1 bye\n"
    assert (folder / "hyps/x/text").read_text() == "b1-1 by\n"
    assert (folder / ".backup/text").read_text() == text


def test_fix_refuses_to_drop_everything(cli, make):
    folder = make({"semantic": "z1 bye()\n"})
    assert cli("fix", folder)[0] == 1
    assert (folder / "text").read_text() == TABLES["text"]


@pytest.mark.parametrize("link", ["set/text", "set/hyps", "set"])
def test_fix_changes_nothing_through_a_link(link, cli, make, contents, tmp_path):
    folder = make({"text": "b1 bye\na2\na1 cheap food\n"})
    (tmp_path / "shared").mkdir()
    (tmp_path / link).symlink_to((tmp_path / link).rename(tmp_path / "shared/moved"))
    before = contents(tmp_path)
    assert "is a link to" in cli("fix", folder)[2]
    assert contents(tmp_path) == before


def test_a_lone_training_set_is_split_by_speaker_in_kaldis_order(cli, write, tmp_path):
    keys = [f"{speaker}_{n}" for speaker in range(1, 21) for n in (1, 2)]
    write("in/train/text", "".join(f"{key} say {key}\n" for key in keys))
    write("in/train/semantic", "".join(f"{key} inform(id={key})\n" for key in keys))
    write("in/train/utt2spk", "".join(f"{key} {key.split('_')[0]}\n" for key in keys))
    write("in/train/hyps/x/text", "".join(f"{key}-1 say {key}\n" for key in keys))
    write("in/train/segments", "".join(f"{key} r{key[:-2]} 0 1\n" for key in keys))
    write("in/train/wav.scp", "".join(f"r{n} cat {n}.wav |\n" for n in range(1, 21)))
    code, _, messages = cli("prepare", "kaldi", tmp_path / "in", tmp_path / "out")
    assert code == 0
    assert "split valid off train by speaker" in messages
    assert "split dev off train by speaker" in messages
    sets = [DataDir(tmp_path / "out" / name) for name in ("train", "valid", "dev")]
    assert sorted(text[4:] for data in sets for text in data.text.values()) == sorted(keys)
    assert sum(len(set(data.speakers.values())) for data in sets) == 20
    for data in sets:
        assert cli("validate", data.path)[0] == 0
        assert read_table(data.path / "hyps/x/text") == {f"{k}-1": v for k, v in data.text.items()}
        assert len(data.table("wav.scp")) * 2 == len(data.text)


def test_preparation_never_drops_an_utterance_silently(cli, make, tmp_path):
    folder = make({"semantic": "a1 bye()\n"})
    code, _, error = cli("prepare", "kaldi", folder, tmp_path / "out")
    assert code == 1
    assert "the key 'a2' is not in semantic" in error
