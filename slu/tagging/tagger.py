"""A trained network with its vocabulary: what is saved, loaded and asked for predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from slu.domain.elimination import Domain
from slu.errors import InputError
from slu.files import read_json, replacing, write_json
from slu.schema import convert
from slu.tagging.examples import Sentence
from slu.tagging.features import Featuriser, Vocabulary
from slu.tagging.network import Network
from slu.tagging.settings import NetworkSettings

SETTINGS, VOCABULARY, WEIGHTS = "settings.json", "vocabulary.json", "weights.safetensors"
_TOKENS_PER_BATCH = 2048


class Prediction(NamedTuple):
    """The best tags, every tag's probability at each token, and each class's probability."""

    tags: list[int]
    marginals: NDArray[np.float32]
    classes: NDArray[np.float32]


def by_length(lengths: Sequence[int], budget: int = _TOKENS_PER_BATCH) -> Iterator[list[int]]:
    """Indices in batches of like length, each of about `budget` tokens."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[index] * (len(batch) + 1) > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class Tagger:
    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: NetworkSettings,
        domain: Domain,
        device: str,
        saved: Path | None = None,
    ) -> None:
        self.vocabulary = vocabulary
        self.featuriser = Featuriser(vocabulary, settings, domain, device)
        self.network = Network(vocabulary, settings, saved).to(device)

    @classmethod
    def load(cls, directory: Path, domain: Domain, device: str) -> "Tagger":
        settings = convert(read_json(directory / SETTINGS), NetworkSettings, directory / SETTINGS)
        vocabulary = convert(read_json(directory / VOCABULARY), Vocabulary, directory / VOCABULARY)
        with torch.random.fork_rng(devices=[]):
            tagger = cls(vocabulary, settings, domain, device, directory / "encoder")
        try:
            tagger.network.load_state_dict(load_file(directory / WEIGHTS))
        except (SafetensorError, RuntimeError) as error:
            raise InputError(
                f"{directory / WEIGHTS} is damaged, or of another model: {error}"
            ) from None
        tagger.network.eval()
        return tagger

    def save(self, directory: Path) -> None:
        write_json(directory / SETTINGS, msgspec.to_builtins(self.featuriser.settings.network()))
        self.network.encoder.save(directory / "encoder")
        write_json(directory / VOCABULARY, msgspec.to_builtins(self.vocabulary))
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        with replacing(directory / WEIGHTS) as temporary:
            temporary.write_bytes(save(weights))

    @torch.inference_mode()
    def predict(self, sentences: Sequence[Sentence], beam: int = 1) -> list[Prediction]:
        """Sentences must not be empty."""
        found = {}
        for indices in by_length([len(sentence.tokens) for sentence in sentences]):
            batch = self.featuriser.batch([sentences[index] for index in indices])
            outputs = self.network.decode(self.network.encode(batch), batch, beam)
            tags, marginals, classes = (output.cpu().numpy() for output in outputs)
            for row, (index, path) in enumerate(zip(indices, tags.tolist(), strict=True)):
                length = len(sentences[index].tokens)
                found[index] = Prediction(path[:length], marginals[row, :length], classes[row])
        return [found[index] for index in range(len(sentences))]
