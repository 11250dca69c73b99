"""A trained network with its vocabulary: what is saved, loaded and asked for predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from slu.domain.elimination import Domain
from slu.domain.privacy import without_paths
from slu.errors import InputError
from slu.files import read_json, replacing, write_json
from slu.schema import convert
from slu.tagging.features import Featuriser, Sentence, Vocabulary
from slu.tagging.network import Network
from slu.tagging.settings import NetworkSettings

SETTINGS, VOCABULARY, WEIGHTS = "settings.json", "vocabulary.json", "weights.safetensors"
_TOKENS_PER_BATCH = 2048


class Prediction(NamedTuple):
    """One sentence's part of what the network has `Decoded`."""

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
        # Half precision makes a prediction depend a little on its batch, so only training uses it.
        self.is_quick = False
        self.featuriser = Featuriser(vocabulary, settings, domain, device)
        self.network = Network(vocabulary, settings, saved).to(device)

    @classmethod
    def load(cls, directory: Path, domain: Domain, device: str) -> "Tagger":
        settings = convert(read_json(directory / SETTINGS), NetworkSettings, directory / SETTINGS)
        vocabulary = read_vocabulary(directory)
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
        settings = msgspec.to_builtins(self.featuriser.settings.network())
        write_json(directory / SETTINGS, without_paths(settings))
        self.network.encoder.save(directory / "encoder")
        write_json(directory / VOCABULARY, msgspec.to_builtins(self.vocabulary))
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        with replacing(directory / WEIGHTS) as temporary:
            temporary.write_bytes(save(weights))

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


@torch.inference_mode()
def predict(
    members: Sequence[Tagger], sentences: Sequence[Sentence], beam: int
) -> list[Prediction]:
    """Average the predictions of taggers that share their labels. No sentence may be empty."""
    found, lengths = {}, [len(sentence.tokens) for sentence in sentences]
    for indices in by_length(lengths):
        batch = members[0].featuriser.batch([sentences[k] for k in indices])
        outputs: list[list[NDArray[Any]]] = []
        for member in members:
            batch = member.featuriser.rebatch(batch) if outputs else batch
            states = member.network.encode(batch, member.is_quick)
            decoded = member.network.decode(states, batch, beam)
            outputs.append([each.numpy(force=True) for each in decoded])
        tags, marginals, classes, in_domain, cuts = _mean(outputs, batch.mask.numpy(force=True))
        for row, (k, path) in enumerate(zip(indices, tags.tolist(), strict=True)):
            size = lengths[k]
            own = marginals[row, :size], classes[row], float(in_domain[row])
            found[k] = Prediction(path[:size], *own, cuts[row, :size].tolist())
    return [found[k] for k in range(len(sentences))]
