"""Usage: python -m bench.stages WORK_DIR...

Where each run's time went: the CPU seconds that its steps recorded, by stage, for the first seed.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from bench.timing import ROOT
from slu.experiment.fingerprints import STAMP
from slu.experiment.stamps import Stamp

STAGES = re.findall(r'^if stage (\d+) "(.*?)"', (ROOT / "run.sh").read_text(), re.MULTILINE)


def seconds_by_stage(work: Path) -> Counter[str]:
    found = Counter[str]()
    for path in (path for top in ("data", "dump", "exp") for path in (work / top).rglob(STAMP)):
        if not re.search(r"/seed(?!1(\D|$))", str(path.parent.relative_to(work))):
            stamp = Stamp.read(path.parent)
            found.update(dict.fromkeys([str(stamp.stage), ""], stamp.cpu_seconds))
    return found


def main(works: list[Path]) -> None:
    runs = list(map(seconds_by_stage, works))
    rows = [["Stage", *(work.name for work in works)], ["---"] * (len(works) + 1)]
    for number, title in [*STAGES, ("", "All")]:
        sums = (run[number] for run in runs)
        rows.append([f"{number} {title}".strip(), *(f"{x:.0f}" if x else "" for x in sums)])
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


if __name__ == "__main__":
    main([Path(word).resolve() for word in sys.argv[1:]])
