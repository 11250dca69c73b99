"""Every stage, on tiny configurations."""

import json
import re
import shutil

import msgspec
import pytest
import soundfile

import slu
from slu.asr.settings import VoiceSettings
from slu.asr.shards import keys_of
from slu.asr.synthesis import synthesise
from slu.corpora import an4, coffee
from slu.experiment.config import load_config
from slu.kaldi.nbest import read_nbest
from slu.kaldi.tables import read_table

SMALL = """
defaults: {{tagger: {{embeddings: none, epochs: 2, hidden: 8, embedding_size: 8}}}}
asr:
  trainings:
    pretrain: {{config: "{config}", epochs: 1}}
    finetune: {{config: "{config}", epochs: 2}}
  lm: {{config: conf/asr_lm.yaml, epochs: 1}}
  sources:
    pretrained: {{beam: 2}}
    finetuned: {{beam: 3, bias_weight: 0.5, tuning_utterances: 2}}
"""


def test_navigation_runs_all_thirteen_stages(
    root, tiny_config, shell, write, tmp_path, cli, examples, monkeypatch
):
    recipe = shutil.copytree(root / "egs/navigation/lexicon", tmp_path / "lexicon").parent
    lines = (root / "egs/navigation/domain.yaml").read_text().splitlines()
    sizes = "generate: {train: 24, valid: 6, dev: 0, test: 6}"
    write("domain.yaml", "\n".join(sizes if "generate:" in line else line for line in lines))
    fewer = """
asr:
  synthesis: {general: {count: 8}, general_valid: {count: 4}, asr_train: {count: 16}}
  trainings: {scratch: }
  sources: {scratch: }
  shard_size: 4
  feature_shard_size: 10
systems: [crf_lf_af_ee]
inputs: {scratch: }
summary: [{title: All of it, system: crf_lf_af_ee, input: graph}]
"""
    work = tmp_path / "工作 dir"
    words = [root / "run.sh", "--corpus", recipe / "domain.yaml", "--work-dir", work, "--nj", 1]
    words += ["--config", write("a.yaml", SMALL.format(config=tiny_config))]
    words += ["--config", write("b.yaml", fewer)]
    first = shell(*words)
    assert all("making" in each for each in re.split(r"Stage \d+", first.stderr)[1:])
    assert all(
        name in first.stdout for name in ("pretrained", "finetuned", "rescored", "All of it")
    )
    again = shell(*words).stderr
    assert "making" not in again
    assert "redoing" not in again
    moved = work.rename(tmp_path / "moved")
    again = shell(*words, "--work-dir", moved).stderr
    assert set(re.findall(r"(?:making|redoing) (\w+/\w+)", again)) <= {"dump/recordings"}
    moved.rename(work)

    # The packed model, moved elsewhere, hears what the recipe heard.
    recordings = read_table(work / "data/test/wav.scp")
    details = work / "exp/slu/crf_lf_af_ee/seed1/decode_graph/test/details.jsonl"
    expected = list(map(json.loads, details.read_text().splitlines()))
    model = shutil.move(work / "exp/model", tmp_path / "model")
    shutil.rmtree(work / "exp")
    assert not [path for path in model.rglob("*") if path.suffix in (".pth", ".pt", ".pkl")]
    code, out, _ = cli("parse", model, *(f"--audio={path}" for path in recordings.values()))
    assert code == 0
    heard = list(map(json.loads, out.splitlines()))
    assert [each["text"] for each in heard] == [each["text"] for each in expected]
    assert [each["items"] for each in heard] == [each["items"] for each in expected]
    loaded = slu.load(model)
    assert loaded.parse(audio=soundfile.read(next(iter(recordings.values())))) == heard[0]
    assert loaded.parse("去天坛公园")["text"] == "去天坛公园"

    # The manual's examples.
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exp").symlink_to(".")
    samples, rate = soundfile.read(next(iter(recordings.values())), dtype="int16")
    soundfile.write("order.wav", samples, rate)
    (command,), (script,) = examples("audio", "sh"), examples("audio", "python")
    assert json.loads(cli(*command.split()[1:])[1]) == heard[0]
    exec(script, {"slu": slu, "samples": samples})


def speak(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, *synthesise(text, "zh", VoiceSettings(), path.name))


def miniature_catslu(write):
    places = ["北京", "上海", "南京", "天津"]
    slots = {"informable": {"终点名称": places}, "requestable": []}
    write(
        "catslu/catslu_traindev/data/map/ontology.json",
        json.dumps({"acts": {"inform": True}, "slots": slots}),
    )
    for release, name, count in [
        ("traindev", "train", 14),
        ("traindev", "development", 3),
        ("test", "test", 3),
    ]:
        turns = [
            {
                "utt_id": 1,
                "wav_id": f"{name}{n}",
                "manual_transcript": f"去{place}",
                "asr_1best": f"去{place}",
                "semantic": [["inform", "终点名称", place]],
            }
            for n, place in enumerate((places * 4)[:count])
        ]
        dialogues = [{"dlg_id": turn["wav_id"], "utterances": [turn]} for turn in turns]
        path = write(f"catslu/catslu_{release}/data/map/{name}.json", json.dumps(dialogues))
        for turn in turns:
            speak(path.parent / f"audios/{turn['wav_id']}.wav", turn["manual_transcript"])
    return path.parents[3]


def miniature_aishell(write):
    said = {
        f"BAC009S000{n % 3}W{n:04}": text for n, text in enumerate(["今天 很好", "北京 下雨"] * 3)
    }
    lines = "".join(f"{key} {text}\n" for key, text in said.items())
    top = write("data_aishell/transcript/aishell_transcript_v0.8.txt", lines).parents[1]
    for key, text in said.items():
        speak(top / f"wav/{'dev' if 'S0002' in key else 'train'}/{key[6:11]}/{key}.wav", text)
    return top


@pytest.mark.slow
def test_catslu_systems_1_to_4(root, tiny_config, shell, write, tmp_path):
    # The last system learns from hypotheses, so the recogniser and the LMs need folds.
    more = """
catalogue: {learner: {base: system3, train_on: [transcript, rescored]}}
systems: [system1, system2, system3, system4, learner]
"""
    work = tmp_path / "work"
    words = ["--corpus", miniature_catslu(write), "--pretrain", miniature_aishell(write)]
    words += [
        "--config",
        "conf/audio.yaml",
        "--config",
        write("a.yaml", SMALL.format(config=tiny_config)),
    ]
    words += ["--config", write("b.yaml", more), "--work-dir", work, "--nj", 1]
    shell(root / "egs/catslu/run.sh", *words)

    rows = json.loads((work / "exp/results.json").read_text())
    scored = {(row["system"], row["set"]) for row in rows if row["set"] != "valid"}
    others = {(name, "test") for name in ("system1", "system2", "system3", "system4", "learner")}
    assert scored == {("system1", "dev"), *others}
    for key, found in read_nbest(work / "exp/hyps/rescored/test").items():
        assert read_table(work / "data/test/text")[key] in [each.text for each in found]
    # The given 1-best is always right here. One valid utterance is too few to make it always win.
    assert json.loads((work / "exp/sources/rescored/weights.json").read_text())["given"] > 0
    for fold in (1, 2):
        heard = set(read_nbest(work / f"exp/hyps/finetuned/split_train/{fold}"))
        seen = read_table(work / f"exp/asr_finetune_fold{fold}/data/train/text")
        assert heard == set(keys_of(work / "data/train", (fold, 2)))
        assert heard.isdisjoint(key.rpartition("-")[2] for key in seen)
    assert set(read_nbest(work / "exp/hyps/rescored/train")) == set(keys_of(work / "data/train"))
    recording = next(iter(read_table(work / "data/test/wav.scp").values()))
    assert slu.load(work / "exp/model").parse("去北京", audio=recording)["text"] == "去北京"


@pytest.mark.parametrize(
    ("recipe", "count"), [("an4", 2), ("coffee", 2), ("navigation", 2), ("trains", 2)]
)
def test_every_configuration_of_a_recipe_is_valid(root, recipe, count):
    folder = root / "egs" / recipe / "conf"
    configs = [
        load_config(root / "conf", [folder / "recipe.yaml", path], {})
        for path in folder.glob("*.yaml")
        if path.stem != "sentences"
    ]
    assert len({msgspec.json.encode(config) for config in configs}) == len(configs) == count


def test_the_real_corpora_are_read(corpora):
    sets = an4.read(corpora / "an4").sets
    assert (len(sets["train"]), len(sets["test"])) == (948, 130)
    orders = coffee.read(corpora / "coffee")
    assert len(orders.sets["train"]) == 432
    assert all(any(i.slot == "coffeeDrink" for i in turn.items) for turn in orders.sets["train"])
    values = {item for turn in orders.sets["test"] for item in turn.items if item.slot}
    assert all(item.value in orders.ontology.slots[item.slot].values for item in values)
