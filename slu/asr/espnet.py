"""An ESPnet model as a recogniser."""

from pathlib import Path

import humanfriendly
import msgspec
import numpy as np
import torch
from espnet2.asr.decoder.rnn_decoder import RNNDecoder

from slu.asr.audio import Audio
from slu.asr.checkpoints import Checkpoint
from slu.asr.ctc import CtcScorer
from slu.asr.features import filterbanks
from slu.asr.recogniser import Encoded
from slu.asr.scorers import BatchScorer, RnnScorer
from slu.asr.search import Limit, Scorer
from slu.asr.settings import FeatureSettings
from slu.errors import InputError
from slu.files import read_json, write_json
from slu.schema import convert

FEATURES = "features.json"


def features_of(model: Path, default: FeatureSettings) -> FeatureSettings:
    """Return the filterbank settings that one of our trainings recorded, or else `default`."""
    path = (model.parent if model.is_file() else model) / FEATURES
    return convert(read_json(path), FeatureSettings, path) if path.exists() else default


def sample_rate(checkpoint: Checkpoint, features: FeatureSettings) -> int | None:
    """Return the rate of a model's own front end, or None if it reads these filterbanks."""
    bins = checkpoint.config.get("input_size")
    if bins is None:
        rate = (checkpoint.config.get("frontend_conf") or {}).get("fs", 16000)
        return int(humanfriendly.parse_size(str(rate)))
    if bins != features.bins:
        raise InputError(f"the model reads {bins} filterbanks. Set asr.features.bins to that.")
    return None


class EspnetRecogniser:
    def __init__(self, checkpoint: Checkpoint, features: FeatureSettings, device: str) -> None:
        self._checkpoint, self._device = checkpoint, device
        self._rate = sample_rate(checkpoint, features)
        self._network = checkpoint.network(device)
        self.features = None if self._rate else features
        self.spellings = checkpoint.units.spellings()
        self.end: int = self._network.eos
        is_ctc_alone = not self._network.decoder and self.end == len(self.spellings) - 1
        self.blank: int | None = self._network.blank_id if is_ctc_alone else None
        self.width: int = self._network.encoder.output_size()

    def prepare(self, audio: Audio) -> np.ndarray:
        return filterbanks(audio, self.features) if self.features else audio.speech(self._rate or 0)

    @torch.inference_mode()
    def encode(self, inputs: np.ndarray) -> Encoded:
        # One utterance at a time, since padding leaks into the states of ESPnet's encoders.
        batch = torch.tensor(inputs, device=self._device)[None]
        states, _ = self._network.encode(batch, torch.tensor([len(inputs)], device=self._device))
        states = states[0] if isinstance(states, tuple) else states
        ctc = self._network.ctc and np.asarray(self._network.ctc.log_softmax(states)[0].cpu())
        return Encoded(states[0], states.shape[1], ctc)

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        decoder = self._network.decoder
        ctc_weight = 0 if encoded.ctc is None else ctc_weight if decoder else 1
        scorers: dict[str, tuple[float, Scorer]] = {}
        if ctc_weight < 1 and isinstance(decoder, RNNDecoder):
            scorers["decoder"] = 1 - ctc_weight, RnnScorer(decoder, encoded.states)
        elif ctc_weight < 1:
            units = range(len(self.spellings))
            scorer = BatchScorer(decoder, encoded.states, self._network.sos, units)
            scorers["decoder"] = 1 - ctc_weight, scorer
        if ctc_weight and encoded.ctc is not None:
            scorers["ctc"] = ctc_weight, CtcScorer(encoded.ctc, self._network.blank_id, self.end)
        return scorers

    def limit(self, encoded: Encoded) -> Limit:
        return Limit(encoded.frames)

    def pack(self, directory: Path) -> None:
        self._checkpoint.pack(directory)
        if self.features:
            write_json(directory / FEATURES, msgspec.to_builtins(self.features))


def load(model: Path, language: str, features: FeatureSettings, device: str) -> EspnetRecogniser:
    return EspnetRecogniser(
        Checkpoint.load(Path(model)), features_of(Path(model), features), device
    )
