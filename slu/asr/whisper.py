"""Whisper as a recogniser."""

from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers.convert_slow_tokenizer import bytes_to_unicode

from slu.asr.hub import Pretrained
from slu.asr.recogniser import Encoded
from slu.asr.search import Scorer
from slu.errors import InputError

_SAMPLES_A_STATE = 320
_NO_SPEECH = 0.8


def _heads(attention: Any, rows: Tensor) -> Tensor:
    return torch.unflatten(rows, -1, (attention.num_heads, -1)).transpose(-2, -3)


def _attend(attention: Any, rows: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    mixed = scaled_dot_product_attention(_heads(attention, attention.q_proj(rows)), keys, values)
    output: Tensor = attention.out_proj(mixed.transpose(-2, -3).flatten(-2))
    return output


def _keys_and_values(attention: Any, rows: Tensor) -> Tensor:
    return torch.stack([_heads(attention, p(rows)) for p in (attention.k_proj, attention.v_proj)])


class WhisperScorer:
    """A scorer that runs Whisper's decoder one step at a time, with cached attention.

    The beam shares one copy of the encoder's keys and values, where `generate` keeps one for each
    hypothesis and reorders them all at every step.
    """

    def __init__(self, network: Any, states: Tensor, prompt: list[int], banned: Tensor) -> None:
        self._network, self._banned = network, banned
        self._decoder = network.model.decoder
        self._cross_cache = [
            _keys_and_values(layer.encoder_attn, states[None]) for layer in self._decoder.layers
        ]
        self._self_cache = [cross[:, :, :, :0] for cross in self._cross_cache]
        self.opening = network.proj_out(self._step(np.array(prompt[:1])))[0].softmax(dim=-1)
        for unit in prompt[1:]:
            self._top = self._step(np.array([unit]))

    def _step(self, units: np.ndarray) -> Tensor:
        decoder = self._decoder
        rows = decoder.embed_tokens(torch.as_tensor(units, device=self._banned.device))[:, None]
        rows = rows + decoder.embed_positions.weight[self._self_cache[0].shape[3]]
        for number, layer in enumerate(decoder.layers):
            normed = layer.self_attn_layer_norm(rows)
            cache = torch.cat(
                [self._self_cache[number], _keys_and_values(layer.self_attn, normed)], dim=3
            )
            self._self_cache[number] = cache
            rows = rows + _attend(layer.self_attn, normed, *cache)
            normed = layer.encoder_attn_layer_norm(rows).transpose(0, 1)
            attended = _attend(layer.encoder_attn, normed, *self._cross_cache[number])
            rows = rows + attended.transpose(0, 1)
            rows = rows + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(rows))))
        top: Tensor = decoder.layer_norm(rows[:, 0])
        return top

    def score(self) -> np.ndarray:
        logits = (self._network.proj_out.weight @ self._top.T).T + self._banned
        return np.asarray(logits.contiguous().log_softmax(dim=-1).cpu())

    def advance(self, parents: np.ndarray, units: np.ndarray) -> None:
        rows = torch.as_tensor(parents, device=self._banned.device)
        self._self_cache = [cache[:, rows] for cache in self._self_cache]
        self._top = self._step(units)


class WhisperRecogniser(Pretrained):
    def __init__(self, model: str, language: str, device: str) -> None:
        super().__init__(model, transformers.WhisperForConditionalGeneration, device)
        config, generation = self.network.config, self.network.generation_config
        self.end: int = self.tokenizer.eos_token_id
        self.width: int = config.d_model
        self.prompt = [config.decoder_start_token_id, generation.no_timestamps_token_id]
        code = language.split("-")[0]
        if number := (getattr(generation, "lang_to_id", None) or {}).get(f"<|{code}|>"):
            self.prompt[1:1] = [number, generation.task_to_id["transcribe"]]
        elif code != "en":
            raise InputError(f"it does not know the language '{code}'.")
        byte_of = {letter: byte for byte, letter in bytes_to_unicode().items()}
        names = self.tokenizer.convert_ids_to_tokens(list(range(self.end)))
        self.spellings = [bytes(map(byte_of.__getitem__, name)) for name in names]
        self.spellings += [b""] * (config.vocab_size - self.end)
        self.banned = torch.zeros(config.vocab_size, device=device)
        self.banned[generation.suppress_tokens or []] = -torch.inf
        self.banned[self.end + 1 :] = -torch.inf

    def encode(self, inputs: np.ndarray) -> Encoded:
        if len(inputs) > self.extractor.n_samples:
            raise InputError(
                f"Whisper takes at most {self.extractor.chunk_length} s. Cut the recording up."
            )
        states = self.network.model.encoder(self.extract(inputs).input_features)[0][0]
        return Encoded(states, len(inputs) // _SAMPLES_A_STATE)

    def scorers(self, encoded: Encoded, ctc_weight: float) -> dict[str, tuple[float, Scorer]]:
        scorer = WhisperScorer(self.network, encoded.states, self.prompt, self.banned)
        # <|nospeech|> comes just before <|notimestamps|>.
        return (
            {} if scorer.opening[self.prompt[-1] - 1] > _NO_SPEECH else {"decoder": (1.0, scorer)}
        )

    def limit(self, encoded: Encoded) -> int:
        # Ten units a second, which stops a decoder that repeats itself.
        return min(encoded.frames // 5 + 10, self.network.config.max_target_positions - 5)
