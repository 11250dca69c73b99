"""Pretrained recognisers in Hugging Face's format: CTC models here, and Whisper."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from slu.asr.audio import Audio
from slu.asr.ctc import CtcScorer
from slu.asr.recogniser import Encoded, Recogniser
from slu.asr.search import Scorer
from slu.asr.settings import FeatureSettings
from slu.errors import InputError

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


class Pretrained:
    features: FeatureSettings | None = None

    def __init__(self, model: str, kind: Any, device: str) -> None:
        self.network = kind.from_pretrained(model, dtype=torch.float32, trust_remote_code=False)
        self.network.to(device).eval()
        self.extractor = transformers.AutoFeatureExtractor.from_pretrained(
            model, trust_remote_code=False
        )
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)

    def prepare(self, audio: Audio) -> np.ndarray:
        return audio.speech(self.extractor.sampling_rate)

    def extract(self, samples: np.ndarray) -> Any:
        rate = self.extractor.sampling_rate
        return self.extractor(samples, sampling_rate=rate, return_tensors="pt").to(
            self.network.device
        )

    def pack(self, directory: Path) -> None:
        for part in (self.network, self.extractor, self.tokenizer):
            part.save_pretrained(directory)


class CtcRecogniser(Pretrained):
    def __init__(self, model: str, device: str) -> None:
        super().__init__(model, transformers.AutoModelForCTC, device)
        config, tokenizer = self.network.config, self.tokenizer
        marks = dict.fromkeys(tokenizer.all_special_tokens, "")
        marks[getattr(tokenizer, "word_delimiter_token", "|")] = " "
        names = tokenizer.convert_ids_to_tokens(list(range(config.vocab_size)))
        self.spellings = [marks.get(name, name).replace("▁", " ").encode() for name in names] + [
            b""
        ]
        self.end: int = config.vocab_size
        self.width: int = config.hidden_size

    def encode(self, inputs: np.ndarray) -> Encoded:
        output = self.network(**self.extract(inputs), output_hidden_states=True)
        states = output.hidden_states[-1][0]
        log_probs = np.asarray(output.logits[0].log_softmax(dim=-1).cpu())
        return Encoded(states, len(states), np.pad(log_probs, [(0, 0), (0, 1)]))

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        assert encoded.ctc is not None
        return {"ctc": (1.0, CtcScorer(encoded.ctc, self.network.config.pad_token_id, self.end))}

    def limit(self, encoded: Encoded) -> int:
        return encoded.frames


def load(model: str | Path, language: str, features: FeatureSettings, device: str) -> Recogniser:
    from slu.asr.whisper import WhisperRecogniser

    try:
        config = transformers.AutoConfig.from_pretrained(str(model), trust_remote_code=False)
        if config.model_type == "whisper":
            return WhisperRecogniser(str(model), language, device)
        return CtcRecogniser(str(model), device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the recogniser '{model}': {str(error).splitlines()[0]} Name a training, "
            "a folder, or a Whisper or CTC model on Hugging Face."
        ) from None
