"""Predictions of a network, by its export or while it trains."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu.domain.elimination import Domain
from slu.files import read_json
from slu.runtime.session import Graph, Session, on_host
from slu.schema import convert
from slu.tagging.features import Batch, Featuriser, Sentence, Vocabulary
from slu.tagging.search import SEARCHES
from slu.tagging.settings import NetworkSettings

SETTINGS, VOCABULARY, ENCODER = "settings.json", "vocabulary.json", "encoder"
WEIGHTS, EXPORT = "weights.safetensors", "network.onnx"
_TOKENS_PER_BATCH = 2048
# A larger batch of an encoder's activations leaves the processor's cache, and is slower.
_TOKENS_IN_CACHE = 160


class Prediction(NamedTuple):
    """The best tags, then probabilities: of each tag, each class, the domain, and each cut."""

    tags: list[int]
    marginals: NDArray[np.float32]
    classes: NDArray[np.float32]
    in_domain: float = 1.0
    cuts: Sequence[float] = ()


def by_length(lengths: Sequence[int], budget: int = _TOKENS_PER_BATCH) -> Iterator[list[int]]:
    """Yield indices in batches of similar length, each of about `budget` tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[index] * (len(batch) + 1) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def read_vocabulary(directory: Path) -> Vocabulary:
    return convert(read_json(directory / VOCABULARY), Vocabulary, directory / VOCABULARY)


def read_settings(directory: Path) -> NetworkSettings:
    return convert(read_json(directory / SETTINGS), NetworkSettings, directory / SETTINGS)


class Predictor:
    """A network as a graph, with what makes its input."""

    def __init__(
        self, featuriser: Featuriser, graph: Graph, budget: int = _TOKENS_PER_BATCH
    ) -> None:
        self.featuriser, self.graph, self.vocabulary = featuriser, graph, featuriser.vocabulary
        self.budget = budget

    @staticmethod
    def load(directory: Path, domain: Domain, device: str = "cpu") -> "Predictor":
        settings, vocabulary, pieces = read_settings(directory), read_vocabulary(directory), None
        if settings.encoder:
            from slu.tagging.pieces import Pieces  # Only this needs `tokenizers`.

            pieces = Pieces.load(directory / ENCODER, bool(vocabulary.prototypes))
        featuriser = Featuriser(vocabulary, settings, domain, pieces)
        budget = _TOKENS_IN_CACHE if settings.encoder and device == "cpu" else _TOKENS_PER_BATCH
        return Predictor(featuriser, Session(directory / EXPORT, device), budget)

    def search(self, lengths: Any, beam: int, outputs: Sequence[Any]) -> list[NDArray[Any]]:
        """Turn the graph's outputs into the fields of `Prediction`, padded."""
        classes, in_domain, cuts, *rest = map(on_host, outputs)
        search = SEARCHES[self.featuriser.settings.decoder]
        return [*search(on_host(lengths), beam, *rest), classes, in_domain, cuts]

    def decode(self, batch: Batch[NDArray[Any]], beam: int) -> list[NDArray[Any]]:
        return self.search(batch.lengths, beam, self.graph(*batch))

    def predict(self, sentences: Sequence[Sentence], beam: int = 1) -> list[Prediction]:
        return predict([self], sentences, beam)


def _mean(
    outputs: Sequence[Sequence[NDArray[Any]]], mask: NDArray[np.bool_]
) -> Sequence[NDArray[Any]]:
    """Return the mean probabilities, with the tags of the member that they support most."""
    if len(outputs) == 1:
        return outputs[0]
    tags, marginals, *others = map(np.array, zip(*outputs, strict=True))
    marginals, rows = marginals.mean(axis=0), np.arange(len(mask))
    support = (marginals[rows[:, None], np.arange(mask.shape[1]), tags] * mask).sum(axis=2)
    return tags[support.argmax(axis=0), rows], marginals, *(each.mean(axis=0) for each in others)


def predict(
    members: Sequence[Predictor], sentences: Sequence[Sentence], beam: int
) -> list[Prediction]:
    """Average the predictions of networks that share their labels. No sentence may be empty."""
    found, lengths = {}, [len(sentence.tokens) for sentence in sentences]
    for indices in by_length(lengths, members[0].budget):
        chosen = [sentences[k] for k in indices]
        batches = [member.featuriser.batch(chosen) for member in members]
        outputs = [each.decode(b, beam) for each, b in zip(members, batches, strict=True)]
        tags, marginals, classes, in_domain, cuts = _mean(outputs, batches[0].mask)
        for row, (k, path) in enumerate(zip(indices, tags.tolist(), strict=True)):
            size = lengths[k]
            own = marginals[row, :size], classes[row], float(in_domain[row])
            found[k] = Prediction(path[:size], *own, cuts[row, :size].tolist())
    return [found[k] for k in range(len(sentences))]
