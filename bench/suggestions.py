"""Usage: python -m bench.suggestions SLURP_DIR TEN_SHOT_WORK_DIR [all]

What 200 of `slu suggest`'s picks give SLURP's ten-shot model, against 200 at random. The log is the
training set's other sentences of the same scenarios, or with `all` of every scenario. The picks get
their true labels, and the linker's network is trained again and scored on `dev` as a tagger.
"""

import os
import random
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import slu
from slu.cli.system_arguments import system
from slu.corpora import slurp
from slu.corpora.datadir import DataDir, write_turns
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology
from slu.kaldi.nbest import Hypothesis
from slu.scoring.semantic import count, scores, total
from slu.suggestion import suggest
from slu.tagging.settings import TaggerSettings
from slu.tagging.system import TaggerSystem
from slu.tagging.trainer import train

PICKS = 200


def score(turns, folder: Path) -> str:
    write_turns(folder / "train", turns)
    domain = Domain(Ontology.draft("en", (item for turn in turns for item in turn.items)))
    workspace = Workspace(Path("data"), folder, directories={"train": folder / "train"})
    training = Training(domain, workspace, seed=1, simulates_always=True)
    network = system(Path("exp/conf/system.linker.yaml")).settings.network()
    settings = TaggerSettings(**msgspec.structs.asdict(network))
    train(settings, training, folder / "network1")
    expected, utterances = (
        DataDir(Path("data/dev")).semantic,
        training.utterances("transcript", "dev"),
    )
    parses = TaggerSystem(settings, domain, folder, "cpu").understand(list(utterances), {})
    pairs = list(zip(expected.values(), (parse.items for parse in parses), strict=True))
    intents = sum(items[0] in found for items, found in pairs if items)
    inside = sum(bool(items) for items, _ in pairs)
    accepted = sum(bool(found) for items, found in pairs if not items)
    outside = len(pairs) - inside
    return (
        f"F1 {scores(total(count(*pair) for pair in pairs))['f1']:.1f}, intents "
        f"{100 * intents / inside:.1f}, outside accepted {100 * accepted / outside:.1f}"
    )


def main(corpus: Path, is_mixed: bool) -> None:
    shots = slurp.read(corpus, "ten_shot_ids.txt").sets["train"]
    known, used = {turn.items[0].act.split("_")[0] for turn in shots}, {t.key for t in shots}
    log = {}
    for turn in (each for each in slurp.read(corpus).sets["train"] if each.key not in used):
        if turn.items[0].act.split("_")[0] in known:
            log[turn.key] = turn
        elif is_mixed:
            log[turn.key] = replace(turn, items=[], tags=["O"] * len(turn.tags))
    unlabelled = [
        replace(t, items=None, hyps={"given": [Hypothesis(t.text)]}) for t in log.values()
    ]
    choices = {
        "suggested": [turn.key for turn in suggest(slu.load("exp/model"), unlabelled, PICKS)]
    }
    choices |= {f"random {n}": random.Random(n).sample(list(log), PICKS) for n in (1, 2)}
    for name, keys in choices.items():
        with TemporaryDirectory() as folder:
            print(f"{name}: {score(shots + [log[key] for key in keys], Path(folder))}", flush=True)


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).resolve()
    os.chdir(sys.argv[2])
    main(corpus, sys.argv[3:] == ["all"])
