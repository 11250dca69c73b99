"""Usage: python -m bench.startup

Small commands, whole process, against importing numpy.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.timing import timed


def main(folder: Path) -> None:
    for name, line in {
        "semantic": "u bye()",
        "text": "u bye",
        "utt2spk": "u s",
        "spk2utt": "s u",
    }.items():
        (folder / name).write_text(f"{line}\n")
    commands = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "slu --help": ["slu", "--help"],
        "slu score": ["slu", "score", folder / "semantic", folder / "semantic"],
        "slu validate": ["slu", "validate", folder],
    }
    times = {name: median(timed(*words).cpu for _ in range(11)) for name, words in commands.items()}
    for name, seconds in times.items():
        print(
            f"{name}: {1000 * seconds:.0f} ms, {seconds / times['import numpy']:.1f} times numpy's"
        )


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
