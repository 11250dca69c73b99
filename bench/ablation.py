"""Usage: python -m bench.ablation WORK_DIR [KIND[,KIND...]]...

What each kind of evidence gives the linker, by cross-validation over the training set, which is
larger than `dev` and may decide things. The work directory must hold a trained linker, seed 1.
"""

import os
import shutil
import sys
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np
from msgspec.structs import replace

from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.files import read_json
from slu.linking import trainer
from slu.linking.decision import fit_trees
from slu.linking.generator import by_utterance
from slu.linking.settings import Evidence
from slu.linking.system import DEFAULTS, choose
from slu.packed.description import Description
from slu.scoring.semantic import count, scores, total

# These change the candidates or other evidence too. The rest are only hidden from the trees.
GATHERED_AGAIN = frozenset(["confusions", "concepts", "grammar", "spelling", "unlisted"])


def main(copy: Path, rows: list[frozenset[str]]) -> None:
    shutil.copytree("exp/slu/linker/seed1", copy, ignore=shutil.ignore_patterns("decode_*"))
    settings = Description.read(copy).typed_settings()
    training = Training(Domain.load(copy / "lang"), Workspace(Path("data"), Path("exp/graphs")), 1)
    folds = [
        f"exp/networks/linker/seed1_fold{k + 1}of{settings.folds}" for k in range(settings.folds)
    ]
    training.parts = [copy / "network1", *map(Path, folds)]
    expected = training.data().resolved(training.domain.ontology)
    one_intent = read_json(copy / "network1/vocabulary.json")["one_intent"]

    @lru_cache(maxsize=1)
    def gather(without):
        pairs = trainer.out_of_fold(replace(settings, without=tuple(without)), training, copy)
        found, examples = zip(*pairs, strict=True)
        return found, [each.is_varied for each in examples], trainer.feature_table(examples)

    for without in sorted(rows, key=lambda each: sorted(each & GATHERED_AGAIN)):
        found, is_varied, (table, right, folds) = gather(without & GATHERED_AGAIN)
        _, estimates = fit_trees(table, right, folds, replace(settings, without=tuple(without)), 1)
        plain = [
            pair
            for pair, varied in zip(by_utterance(found, estimates), is_varied, strict=True)
            if not varied
        ]
        counts = (
            count(
                expected[each.utterance.key].items,
                [c.item for c, _ in choose(each.each, row, DEFAULTS["confidence"], one_intent)],
            )
            for each, row in plain
        )
        figures = scores(total(counts))
        is_plain = ~np.repeat(is_varied, [len(each.each) for each in found])
        loss = -np.log(np.where(right, estimates, 1 - estimates))[is_plain].sum() / len(plain)
        print(
            f"without {', '.join(sorted(without)) or 'nothing'}: "
            f"{figures['f1']:.2f} / {figures['accuracy']:.2f}, log loss {loss:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    named = (frozenset(word.split(",")) for word in sys.argv[2:] or get_args(Evidence.__value__))
    with TemporaryDirectory() as temporary:
        main(Path(temporary, "linker"), [frozenset(), *named])
