"""Usage: python -m bench.startup WORK_DIR

Small commands, whole process, against importing numpy. Then a rerun with nothing to do.
"""

import shlex
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.timing import ROOT, timed
from slu.schema import read_yaml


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


def rerun(work: Path) -> None:
    """Run the work directory's recipe again, with the options that its report shows."""
    command = read_yaml(work / "exp/conf/report.yaml")["command"]
    script, *options = shlex.split(command)
    words = [ROOT / script, *options, "--work-dir", work]
    print(f"a rerun of {command}: {median(timed(*words).wall for _ in range(3)):.1f} s")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
    rerun(Path(sys.argv[1]))
