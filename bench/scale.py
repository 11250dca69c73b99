"""Usage: python -m bench.scale DSTC2_WORK_DIR

The text stages on DSTC2, and on ten copies of it under new keys: each stage's CPU time for an
utterance, and its jobs' peak memory. Training is cut to a fixed, small amount for each utterance.
Each copy has the first word of its sentences respelt, so that caches do not know it.
"""

import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import ROOT, timed
from slu.files import read_lines, write_lines

COPIES = 10
RECIPE = """
inputs: {both: {sources: [live, batch]}}
catalogue:
  linker: {inputs: [both], folds: 2, epochs: 1, batch_size: 64, trees: 30, paths: 3}
defaults: {linker: {embeddings: none}}
systems: [linker]
"""


def multiply(data: Path, target: Path, copies: int) -> int:
    """Gives the number of utterances."""
    shutil.copytree(data / "lang", target / "lang")
    tables = [
        "text",
        "semantic",
        "context",
        "utt2spk",
        "spk2utt",
        *(f"hyps/{source}/{name}" for source in ("live", "batch") for name in ("text", "score")),
    ]
    for name in (f"{each}/{table}" for each in ("train", "valid", "dev") for table in tables):

        def copied(line: str, copy: int, name: str = name) -> str:
            if "spk" in name:
                return " ".join(f"{copy}{key}" for key in line.split())
            if name.endswith("/text") and copy:
                line = re.sub(r"^(\S+ \S+)", rf"\1{'aeiouyslr'[copy - 1]}", line)
            return f"{copy}{line}"

        lines = (copied(line, k) for k in range(copies) for _, line in read_lines(data / name))
        write_lines(target / name, lines)
    return sum(1 for path in target.glob("*/utt2spk") for _ in read_lines(path))


def measure(data: Path, recipe: Path, copies: int) -> None:
    size = multiply(data, recipe / "corpus", copies)
    write_lines(recipe / "conf/recipe.yaml", [RECIPE])
    write_lines(recipe / "local/data.sh", ['slu prepare kaldi "$1" "$2"'])
    for name in ("path.sh", "cmd.sh"):
        write_lines(recipe / name, [f". '{ROOT / name}'"])
    print(f"{size} utterances")
    for stage in (1, 9, 10, 11, 12, 13):
        options = "--corpus", recipe / "corpus", "--stage", stage, "--stop-stage", stage, "--nj", 1
        whole = timed(ROOT / "run.sh", "--recipe", recipe, *options)
        print(
            f"  stage {stage}: {1000 * whole.cpu / size:.2f} ms each, {whole.megabytes:.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    for count in (1, COPIES):
        with TemporaryDirectory() as temporary:
            measure(Path(sys.argv[1]).resolve() / "data", Path(temporary), count)
