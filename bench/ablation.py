"""Usage: python -m bench.ablation WORK_DIR

What each kind of evidence gives the linker, by cross-validation over the training set, which is
larger than `dev` and may decide things. The work directory must hold a trained linker, seed 1.
"""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
from msgspec.structs import replace

from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.experiment.description import Description
from slu.files import read_json
from slu.linking import trainer
from slu.linking.decision import fit_trees
from slu.linking.gatherer import by_utterance
from slu.linking.settings import Evidence
from slu.linking.system import DEFAULTS, choose
from slu.scoring.semantic import count, scores, total


def main(copy: Path) -> None:
    shutil.copytree("exp/slu/linker/seed1", copy, ignore=shutil.ignore_patterns("decode_*"))
    settings = Description.read(copy).typed_settings()
    training = Training(Domain.load(copy / "lang"), Workspace(Path("data"), Path("exp/graphs")), 1)
    gathered, lessons = zip(*trainer.out_of_fold(settings, training, copy), strict=True)
    table, right, folds = trainer.examples(lessons)
    expected = training.data().semantic
    one_intent = read_json(copy / "network1/vocabulary.json")["one_intent"]
    for without in [
        (),
        *((kind,) for kind in get_args(Evidence.__value__)),
        ("sound", "confusions"),
    ]:
        _, estimates = fit_trees(table, right, folds, replace(settings, without=without), 1)
        counts = (
            count(
                expected[each.utterance.key],
                [c.item for c, _ in choose(each.each, row, DEFAULTS["confidence"], one_intent)],
            )
            for each, row in by_utterance(gathered, estimates)
        )
        figures = scores(total(counts))
        loss = -np.log(np.where(right, estimates, 1 - estimates)).sum() / len(gathered)
        name = " and ".join(without) or "nothing"
        print(
            f"without {name}: {figures['f1']:.1f} / {figures['accuracy']:.1f}, log loss {loss:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    with TemporaryDirectory() as temporary:
        main(Path(temporary, "linker"))
