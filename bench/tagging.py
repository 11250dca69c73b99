"""Usage: python -m bench.tagging WORK_DIR [DECODER...]

Trains each decoder, ours and a plain PyTorch one of the same size and learning rate, on a recipe's
transcripts. Gives the CPU time to reach the same span F1 on `dev`, and then to tag `dev`.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from msgspec.structs import replace

from bench.plain_tagger import PlainTagger
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.scoring.semantic import count_matches, scores, total
from slu.tagging import trainer
from slu.tagging.examples import read_examples
from slu.tagging.features import Featuriser, Vocabulary
from slu.tagging.settings import NetworkSettings

EPOCHS = 10


class Bench:
    def __init__(self, work: Path, decoder: str) -> None:
        # The plain tagger has none of these, so ours goes without.
        self.settings = NetworkSettings(
            decoder, subwords=False, substitution=0, epochs=EPOCHS, patience=0
        )
        self.training = Training(Domain.load(work / "data/lang"), Workspace(work / "data", work), 1)
        self.train, self.dev = (
            read_examples(self.settings, self.training, [s]) for s in ("train", "dev")
        )
        self.vocabulary = Vocabulary.collect(self.train, self.settings, self.training.domain)

    def f1(self, tags: list[list[int]]) -> float:
        expected = ([s._replace(label=s.label.label) for s in each.spans] for each in self.dev)
        return scores(total(map(count_matches, expected, map(self.vocabulary.spans, tags))))["f1"]

    def point(
        self, seconds: float, tag: Callable[[], list[list[int]]]
    ) -> tuple[float, float, float]:
        """Seconds of training so far, the F1, and the seconds that tagging took."""
        start = time.process_time()
        tags = tag()
        return seconds, self.f1(tags), time.process_time() - start

    def ours(self) -> list[tuple[float, float, float]]:
        points, clock, spent = [], [time.process_time()], [0.0]
        sentences = [each.sentence for each in self.dev]

        def evaluate(tagger, _):
            spent[0] += time.process_time() - clock[0]
            points.append(
                self.point(spent[0], lambda: [each.tags for each in tagger.predict(sentences)])
            )
            clock[0] = time.process_time()
            return {"score": len(points)}

        trainer.evaluate = evaluate
        with TemporaryDirectory() as folder:
            trainer.train(self.settings, self.training, Path(folder))
        return points

    def theirs(self) -> Iterator[tuple[float, float, float]]:
        settings, start = self.settings, time.process_time()
        featuriser = Featuriser(self.vocabulary, settings, self.training.domain, "cpu")

        def ids(example):
            return torch.tensor([featuriser.token_ids.get(t, 0) for t in example.sentence.tokens])

        def tag():
            batches = (self.dev[k : k + 32] for k in range(0, len(self.dev), 32))
            return [tags for batch in batches for tags in model.tag(list(map(ids, batch)))]

        torch.manual_seed(1)
        pairs = [(ids(each), featuriser.targets([each])[0][0]) for each in self.train]
        sizes = len(self.vocabulary.tokens), 2 * len(self.vocabulary.labels) + 1
        model = PlainTagger(*sizes, settings.decoder, settings.embedding_size, settings.hidden)
        optimiser, spent = torch.optim.Adam(model.parameters(), settings.learning_rate), 0.0
        for epoch in range(EPOCHS):
            random.Random(epoch).shuffle(pairs)
            model.train()
            for k in range(0, len(pairs), 32):
                optimiser.zero_grad()
                model.loss(*map(list, zip(*pairs[k : k + 32], strict=True))).backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), settings.clip)
                optimiser.step()
            spent += time.process_time() - start
            model.eval()
            yield self.point(spent, tag)
            start = time.process_time()


def main(work: Path, decoders: list[str]) -> None:
    torch.set_num_threads(1)
    for decoder in decoders or ["softmax", "crf", "focus"]:
        bench = Bench(work, decoder)
        # Loads the libraries and the compiled kernels.
        with TemporaryDirectory() as folder:
            trainer.train(
                replace(bench.settings, epochs=1, train_limit=1), bench.training, Path(folder)
            )
        original = trainer.evaluate
        runs = bench.ours(), list(bench.theirs())
        trainer.evaluate = original
        best = [max(f1 for _, f1, _ in run) for run in runs]
        ours, theirs = (next(seconds for seconds, f1, _ in run if f1 >= min(best)) for run in runs)
        print(f"{decoder}: best F1 in {EPOCHS} epochs {best[0]:.1f}, plain {best[1]:.1f}")
        print(f"  an epoch: {runs[0][-1][0] / EPOCHS:.2f} s, plain {runs[1][-1][0] / EPOCHS:.2f} s")
        print(f"  to {min(best):.1f}: {ours:.1f} s, plain {theirs:.1f}: {theirs / ours:.1f} times")
        ours, theirs = (min(seconds for *_, seconds in run) for run in runs)
        print(f"  tagging: {ours:.2f} s, plain {theirs:.2f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
