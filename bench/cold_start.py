"""Usage: python -m bench.cold_start TEMPLATE_WORK_DIR

A whole `slu parse` of one sentence with the stock model, against importing `BertModel`.
"""

import sys
from pathlib import Path

from bench.timing import timed


def main(work: Path) -> None:
    commands = {
        "slu parse": ["slu", "parse", work / "exp/model", "find me a cheap tie restaurant"],
        "import": [sys.executable, "-c", "from transformers import BertModel"],
    }
    ours, theirs = (sorted(timed(*words) for _ in range(5))[2] for words in commands.values())
    print(f"slu parse: {ours}\nimporting BertModel: {theirs}\n{theirs.cpu / ours.cpu:.1f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
