"""A step whose result changes must get a new version, or users keep its stale outputs.

versions.json holds a sketch of each output of a tiny recipe. After a change that is meant, raise
the step's version, and record anew with: SLU_RECORD=1 test/run.sh --slow -k versions
"""

import json
import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
import soundfile
from safetensors.numpy import load_file

from slu.experiment.fingerprints import STAMP, is_incidental
from slu.experiment.stamps import Stamp, upstream
from slu.kaldi.archives import read_vectors

pytestmark = pytest.mark.slow

RECORD = Path(__file__).with_name("versions.json")
RECIPE = """
corpus: {{path: domain.yaml}}
asr:
  synthesis: {{asr_train: {{sentences: corpus, count: 16}}, train: {{}}, valid: {{}}, test: {{}}}}
  feature_shard_size: 20
  trainings: {{own: {{data: [asr_train], config: "{config}", epochs: 1}}}}
  lm_data: [asr_train]
  lm: {{epochs: 1}}
  sources: {{own: {{model: own, beam: 2, lm_weight: 0.3, bias_weight: 0.5}}}}
  rescore: {{source: own}}
  encoder: own
inputs: {{both: {{sources: [given, rescored]}}}}
embeddings: {{hidden: 8, epochs: 1}}
defaults:
  tagger: {{epochs: 2, hidden: 8, embedding_size: 8, train_on: [transcript, simulated]}}
  linker: {{epochs: 2, hidden: 8, embedding_size: 8, train_on: [transcript, simulated], folds: 2}}
systems: [rule, crf_lf_ee, concepts, linker]
"""
DATA = r"""
slu prepare auto "$@"
for set in valid test; do
  mkdir -p "$2/$set/hyps/given"
  sed 's/ /-1 /; h; s/o /oo /; p; g; s/-1 /-2 /; s/ the / /' "$2/$set/text" \
    > "$2/$set/hyps/given/text"
done
"""
NUMBER = re.compile(r"-?\b\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+)\b")
# These hold times, paths or versions, or else what another file of their output shows.
LEFT_OUT = re.compile(r".*(\.(ark|md|html|pt|npz|onnx)|config\.yaml|train\.yaml|\.scp)|data/.*")


def content(path):
    """Return a file's words and its real numbers."""
    if path.suffix == ".safetensors":
        tensors = sorted(load_file(path).items())
        return str([name for name, _ in tensors]), [each for _, each in tensors]
    if path.suffix == ".pth":
        import torch

        return "", list(torch.load(path).values())
    if path.name == "feats.scp":
        return "", list(read_vectors(path).values())
    if path.suffix in (".wav", ".flac"):
        return "", [soundfile.read(path)[0]]
    text = path.read_text(errors="replace")
    return NUMBER.sub("", text), [list(map(float, NUMBER.findall(text)))]


def sketch(directory, stamp):
    """Return a checksum of the words, and a random projection of the numbers, scaled to about 1."""
    words, total = 0, []
    for name in stamp.outputs:
        is_state = name.endswith(".pth") and not name.endswith(".ave.pth")
        if is_incidental(name) or is_state or (LEFT_OUT.fullmatch(name) and name != "feats.scp"):
            continue
        text, arrays = content(directory / name)
        words = zlib.crc32(f"{name} {text}".encode(), words)
        for array in arrays:
            numbers = np.nan_to_num(np.asarray(array, float).ravel()).clip(-1e3, 1e3)
            signs = np.random.default_rng(len(total)).choice([-1, 1], len(numbers))
            total.append(numbers @ signs / (np.linalg.norm(numbers) + 1))
    projection = round(float(sum(total) / np.sqrt(max(1, len(total)))), 5)
    return {"version": stamp.step.version, "words": words, "numbers": projection}


def agree(old, new):
    """Processors round differently, so numbers need only be near."""
    return (
        bool(old) and old["words"] == new["words"] and abs(old["numbers"] - new["numbers"]) < 0.02
    )


def test_no_result_changes_under_its_old_version(fresh, root, tmp_path, monkeypatch):
    recipe = fresh(tmp_path / "recipe")
    config = RECIPE.format(config=root / "test/asr/tiny_asr.yaml")
    (recipe.folder / "conf/recipe.yaml").write_text(config)
    (recipe.folder / "local/data.sh").write_text(DATA)
    domain = recipe.folder / "domain.yaml"
    sizes = "generate: {train: 40, valid: 8, dev: 0, test: 6}"
    domain.write_text(re.sub("generate:.*", sizes, domain.read_text()))
    recipe.run("--nj", 1)
    monkeypatch.chdir(recipe.folder)

    stamps = {str(path.parent): Stamp.read(path.parent) for path in sorted(Path().rglob(STAMP))}
    new = {name: sketch(Path(name), stamp) for name, stamp in stamps.items()}
    old = json.loads(RECORD.read_text())
    changed = {name for name in new if not agree(old.get(name), new[name])}
    forgotten = [
        name
        for name in sorted(changed & old.keys())
        if old[name]["version"] == new[name]["version"]
        and changed & {str(path) for path, _ in upstream([name])} == {name}
    ]
    assert not forgotten, "these changed although their inputs did not: raise their versions"
    if os.environ.get("SLU_RECORD"):
        lines = (f" {json.dumps(name)}: {json.dumps(each)}" for name, each in new.items())
        RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    else:
        raised = {name for name in new.keys() & old if new[name]["version"] != old[name]["version"]}
        assert not changed | raised | (old.keys() - new), "record the outputs anew"
