"""A network in torch with its vocabulary: what is trained, saved and exported."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from slu.domain.elimination import Domain
from slu.domain.ngrams import ORDERS
from slu.domain.privacy import without_paths
from slu.errors import InputError
from slu.files import replacing, write_json
from slu.runtime import export
from slu.runtime.quantisation import quantise
from slu.runtime.session import Session
from slu.tagging import prediction
from slu.tagging.features import Batch, Featuriser, Sentence, Vocabulary
from slu.tagging.network import Network
from slu.tagging.prediction import ENCODER, EXPORT, WEIGHTS, Predictor
from slu.tagging.settings import NetworkSettings


class Tagger(Predictor):
    graph: export.TorchGraph

    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: NetworkSettings,
        domain: Domain,
        device: str,
        saved: Path | None = None,
    ) -> None:
        self.network, self.device = Network(vocabulary, settings, saved).to(device), device
        featuriser = Featuriser(vocabulary, settings, domain, self.network.encoder.pieces)
        super().__init__(featuriser, export.TorchGraph(self.network, device))

    @staticmethod
    def load(directory: Path, domain: Domain, device: str = "cpu") -> "Tagger":
        if not (directory / WEIGHTS).exists():
            raise InputError(f"{directory} was packed without its float weights. Pack it again.")
        settings, vocabulary = (
            prediction.read_settings(directory),
            prediction.read_vocabulary(directory),
        )
        with torch.random.fork_rng(devices=[]):
            tagger = Tagger(vocabulary, settings, domain, device, directory / ENCODER)
        try:
            tagger.network.load_state_dict(load_file(directory / WEIGHTS))
        except (SafetensorError, RuntimeError) as error:
            raise InputError(
                f"{directory / WEIGHTS} is damaged, or of another model: {error}"
            ) from None
        tagger.network.eval()
        return tagger

    def batch(self, sentences: Sequence[Sentence]) -> Batch[Tensor]:
        return Batch(*self.graph.tensors(self.featuriser.batch(sentences)))

    def save(self, directory: Path) -> None:
        settings = msgspec.to_builtins(self.featuriser.settings.network())
        write_json(directory / prediction.SETTINGS, without_paths(settings))
        self.network.encoder.save(directory / ENCODER)
        write_json(directory / prediction.VOCABULARY, msgspec.to_builtins(self.vocabulary))
        weights = {name: each.cpu().clone() for name, each in self.network.state_dict().items()}
        with replacing(directory / WEIGHTS) as temporary:
            temporary.write_bytes(save(weights))

    def _example(self, size: int) -> Batch[np.ndarray]:
        """Return a batch in which every axis that can vary depends on `size`."""
        vocabulary, rng, steps = self.vocabulary, np.random.default_rng(size), 2 * size
        lengths, pieces = np.arange(steps, 0, -2), rng.integers(4, size=(size, size, 5 * size))
        pieces[-1, :, -2:] = -1

        def numbers(names: Sequence[str], *shape: int) -> np.ndarray:
            return rng.integers(len(names), size=shape)

        def floats(*shape: int) -> np.ndarray:
            return rng.random(shape, np.float32) / shape[-1]

        return Batch(
            rng.integers(size, size=(size, steps)),
            lengths,
            np.arange(steps) < lengths[:, None],
            floats(size, steps, len(vocabulary.lexicons) * ORDERS),
            floats(size, vocabulary.acoustic_size),
            numbers(vocabulary.tokens, size),
            numbers(vocabulary.subwords, size, size),
            floats(size, size),
            numbers(vocabulary.context, size, size),
            floats(size, size),
            pieces,
            floats(size, steps, pieces[0].size),
        )

    def export(self, directory: Path, accepts: Callable[[Predictor], bool] | None = None) -> None:
        """Write the ONNX file: in 8 bits if `accepts` that network, and else in floats."""
        try:
            model = export.export(self.graph, self._example(2), self._example(3))
        except InputError as error:
            raise InputError(f"the network is of no use, because {error}") from None
        if accepts:
            export.save(quantise(model), directory / EXPORT)
        if not (accepts and accepts(Predictor(self.featuriser, Session(directory / EXPORT)))):
            export.save(model, directory / EXPORT)
