"""Usage: python -m bench.stages WORK_DIR...

Where each run's time went: the CPU seconds that its tasks recorded, by stage, for the first seed.
"""

import os
import re
import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from bench.timing import ROOT
from slu.experiment.run import NotApplicableError, Run
from slu.experiment.stamps import Stamp
from slu.experiment.steps import STEPS

STAGES = re.findall(r'^stage (\d+) "(.*)" (.*)', (ROOT / "run.sh").read_text(), re.MULTILINE)


def seconds_by_step(work: Path) -> Counter[str]:
    os.environ["SLU_ROOT"] = str(ROOT)
    run, found = Run.enter(work), Counter[str]()
    run.config = replace(run.config, seeds=run.config.seeds[:1])
    for name, step in STEPS.items():
        try:
            stamps = [Stamp.read(task.directory) for task in step.tasks(run)]
        except NotApplicableError:
            continue
        found[name] = sum(stamp.cpu_seconds for stamp in stamps if stamp)
    return found


def main(works: list[Path]) -> None:
    runs = list(map(seconds_by_step, works))
    rows = [["Stage", *(work.name for work in works)], ["---"] * (len(works) + 1)]
    for number, title, steps in [*STAGES, ("", "All", " ".join(STEPS))]:
        sums = (sum(run[step] for step in steps.split()) for run in runs)
        rows.append([f"{number} {title}".strip(), *(f"{x:.0f}" if x else "" for x in sums)])
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


if __name__ == "__main__":
    main([Path(word).resolve() for word in sys.argv[1:]])
