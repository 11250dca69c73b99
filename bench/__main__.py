"""Usage: python -m bench WORK_ROOT [BENCHMARK...]

Runs every benchmark, or those named, each in a process of its own on one thread. `WORK_ROOT/RECIPE`
is a recipe's work directory. A recipe that has no results there is run first.
"""

import os
import subprocess
import sys
from pathlib import Path

import torch

from bench.timing import ONE_THREAD, ROOT

RECIPES = "catslu", "dstc2", "mtod", "navigation", "trains", "an4", "coffee", "slurp"
DEVICES = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]
# Each run's arguments, of which a recipe's name stands for its work directory.
BENCHMARKS = {
    "tagging": [[recipe, device] for device in DEVICES for recipe in ("mtod", "catslu")],
    "nearest": [["catslu"]],
    "parsing": [["catslu"]],
    "batch_parsing": [["slurp"]],
    "cold_start": [["template"]],
    "audio": [["coffee"]],
    "alignment": [["dstc2"], ["navigation"]],
    "semantic_decoding": [["dstc2", "live+batch"], ["trains", "three_nbest"]],
    "nbest_decoding": [["an4"], ["navigation"]],
    "values": [[]],
    "startup": [["catslu"]],
    "stages": [RECIPES],
    "scale": [["dstc2"]],
}


def main(root: Path, names: list[str]) -> None:
    for name in names or BENCHMARKS:
        for words in BENCHMARKS[name]:
            for recipe in (word for word in words if word in (*RECIPES, "template")):
                if not (root / recipe / "exp/results.json").exists():
                    command = [ROOT / "egs" / recipe / "run.sh", "--work-dir", root / recipe]
                    subprocess.run(command, stdout=sys.stderr, check=True)
            print(f"\n== {name}: {' '.join(words)}", flush=True)
            arguments = (root / word if word in (*RECIPES, "template") else word for word in words)
            command = [sys.executable, "-m", f"bench.{name}", *arguments]
            subprocess.run(command, env=os.environ | ONE_THREAD, check=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not BENCHMARKS.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nBenchmarks: {' '.join(BENCHMARKS)}")
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
