"""Usage: python -m bench.tagging WORK_DIR DEVICE [DECODER...]

Trains each decoder, ours and a plain PyTorch one of the same size and learning rate, on a recipe's
transcripts. Gives the time to reach the same span F1 on `dev`, and then to tag `dev`. Each
learning curve is the mean of several seeds. Time is CPU time, or with `cuda` wall time.
"""

import dataclasses
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
import torch
from msgspec.structs import replace

from bench.plain_tagger import PlainTagger
from bench.timing import in_own_process
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.scoring.semantic import count_matches, scores, total
from slu.tagging import trainer
from slu.tagging.examples import read_examples
from slu.tagging.loop import shuffled_batches
from slu.tagging.settings import NetworkSettings
from slu.tagging.tagger import Tagger
from slu.tagging.targets import targets
from slu.tagging.training_set import TrainingSet

EPOCHS, SEEDS = 8, (1, 2)

# After each epoch: the seconds of training so far, the F1, and the seconds that tagging took.
type Curve = list[tuple[float, float, float]]


class Bench:
    def __init__(self, work: Path, decoder: str, device: str) -> None:
        self.device = device
        # The plain tagger has no subwords, substitution or sentence classes, so ours goes without.
        self.settings = NetworkSettings(decoder, subwords=False, substitution=0, patience=0)
        self.domain, self.workspace = (
            Domain.load(work / "data/lang"),
            Workspace(work / "data", work),
        )
        training = Training(self.domain, self.workspace, 0)
        self.training_set = TrainingSet.read(self.settings, training)
        self.training_set.examples = [
            each._replace(classes=[]) for each in self.training_set.examples
        ]
        self.dev = read_examples(self.settings, training, ["dev"])
        self.dev.sort(key=lambda each: len(each.sentence.tokens))
        self.vocabulary = self.training_set.vocabulary()

    def clock(self) -> float:
        if self.device == "cpu":
            return time.process_time()
        torch.cuda.synchronize()
        return time.perf_counter()

    def recorder(self, curve: Curve) -> Callable[[Callable[[], list[list[int]]]], None]:
        """Starts the clock of training. What it gives stops that, and adds a point."""
        since = self.clock()

        def record(tag: Callable[[], list[list[int]]]) -> None:
            nonlocal since
            start = self.clock()
            found = map(self.vocabulary.spans, tag())
            tagging = self.clock() - start
            expected = ([s._replace(label=s.label.label) for s in each.spans] for each in self.dev)
            f1 = scores(total(map(count_matches, expected, found)))["f1"]
            curve.append((start - since + (curve[-1][0] if curve else 0), f1, tagging))
            since = self.clock()

        return record

    def ours(self, seed: int, epochs: int = EPOCHS) -> Curve:
        curve: Curve = []
        sentences, record = [each.sentence for each in self.dev], self.recorder(curve)

        def evaluate(tagger, _):
            record(lambda: [each.tags for each in tagger.predict(sentences)])
            return {"score": len(curve)}

        settings = replace(self.settings, epochs=epochs)
        training_set = dataclasses.replace(self.training_set, settings=settings)
        with (
            mock.patch.object(Tagger, "export"),
            mock.patch.object(trainer, "evaluate", evaluate),
            mock.patch.object(TrainingSet, "read", return_value=training_set),
            TemporaryDirectory() as folder,
        ):
            training = Training(self.domain, self.workspace, seed, self.device)
            trainer.train(settings, training, Path(folder))
        return curve

    def theirs(self, seed: int, epochs: int = EPOCHS) -> Curve:
        curve: Curve = []
        settings, record = self.settings, self.recorder(curve)
        featuriser = (tagger := Tagger(self.vocabulary, settings, self.domain, "cpu")).featuriser

        def ids(example):
            return torch.tensor([featuriser.token_ids.get(t, 0) for t in example.sentence.tokens])

        def tag():
            batches = (self.dev[k : k + 32] for k in range(0, len(self.dev), 32))
            return [tags for batch in batches for tags in model.tag(list(map(ids, batch)))]

        torch.manual_seed(seed)
        pairs = [(ids(each), targets(tagger, [each])[0][0]) for each in self.training_set.examples]
        sizes = len(self.vocabulary.tokens), 2 * len(self.vocabulary.labels) + 1
        model = PlainTagger(*sizes, settings.decoder, settings.embedding_size, settings.hidden)
        model.to(self.device)
        optimiser = torch.optim.Adam(model.parameters(), settings.learning_rate, fused=True)
        rng = random.Random(seed)
        for _ in range(epochs):
            model.train()
            for batch in shuffled_batches(pairs, lambda pair: len(pair[0]), 32, rng):
                optimiser.zero_grad()
                model.loss(*map(list, zip(*batch, strict=True))).backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip)
                optimiser.step()
            model.eval()
            record(tag)
        return curve


def curves(work: Path, decoder: str, device: str, side: str) -> np.ndarray:
    torch.set_flush_denormal(True)
    train = getattr(Bench(work, decoder, device), side)
    train(0, epochs=1)  # Loads the libraries and the compiled kernels.
    return np.mean([train(seed) for seed in SEEDS], axis=0)


def main(work: Path, device: str, decoders: list[str]) -> None:
    for decoder in decoders or ["softmax", "crf", "focus"]:
        sides = ("ours", "theirs")
        runs = np.array([in_own_process(curves, work, decoder, device, side) for side in sides])
        best, epoch = runs[:, :, 1].max(axis=1), runs[:, -1, 0] / EPOCHS
        print(f"{decoder}: best F1 in {EPOCHS} epochs {best[0]:.1f}, plain {best[1]:.1f}")
        reached = [next(seconds for seconds, f1, _ in run if f1 >= min(best)) for run in runs]
        for name, (ours, theirs) in {
            "an epoch": epoch,
            f"to {min(best):.1f}": reached,
            "tagging": np.median(runs[:, :, 2], axis=1),
        }.items():
            print(
                f"  {name}: {ours:.3f} s, plain {theirs:.3f} s: {theirs / ours:.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
