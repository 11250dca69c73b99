"""Fine-tuning a Hugging Face CTC or Whisper model."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import batched
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from slu.asr.audio import Recordings
from slu.asr.hub import Hub
from slu.asr.settings import LONGEST_SECONDS, TrainingSettings
from slu.asr.shards import Share, transcripts
from slu.errors import InputError
from slu.losses import report_loss
from slu.tagging.loop import Loop, rank_and_size, shuffled_batches
from slu.tagging.network import has_quick_bfloat16

_IGNORED = -100
_WARMUP_STEPS = 30


class Example(NamedTuple):
    recordings: Recordings
    key: str
    seconds: float
    units: list[int]


def _units(hub: Hub, text: str) -> list[int] | None:
    """Return a text's units, or None if the model cannot write it."""
    if decoder := hub.layout.decoder:
        units = [*hub.tokenizer.encode(f" {text}", add_special_tokens=False), hub.layout.end]
        return units if len(units) <= decoder.most_units else None
    for written in (text, text.upper()):
        units = hub.tokenizer.encode(written, add_special_tokens=False)
        if hub.tokenizer.unk_token_id not in units:
            return list(units)
    return None


def _read(hub: Hub, data: Path, language: str, hold_out: Share | None) -> list[Example]:
    texts = {key: text for key, text in transcripts(data, language, hold_out).items() if text}
    recordings, found = Recordings(data), []
    for key, audio in recordings.each(texts):
        is_usable = audio.seconds <= LONGEST_SECONDS and len(audio.speech(audio.rate))
        if is_usable and (units := _units(hub, texts[key])):
            found.append(Example(recordings, key, audio.seconds, units))
    report_loss(
        len(texts) - len(found),
        len(texts),
        f"of {data} are silent, over {LONGEST_SECONDS} s, or have characters that the model lacks",
        "Cut long recordings with a segments file, or start from a model of this language.",
    )
    if not found:
        raise InputError(f"{data}: no utterance has both speech and a transcript.")
    return found


def _loss(hub: Hub, batch: Sequence[Example], speeds: Sequence[float]) -> Tensor:
    """Return the batch's loss. The first of `speeds` goes to its first example, and so on."""
    rate, decoder = hub.layout.rate, hub.layout.decoder
    each = zip(batch, speeds, strict=False)
    samples = [one.recordings.read(one.key).speech(rate, speed) for one, speed in each]
    padding = "max_length" if decoder else "longest"
    inputs = dict(hub.extractor(samples, sampling_rate=rate, padding=padding, return_tensors="pt"))
    rows = [torch.tensor(one.units) for one in batch]
    if decoder:
        prompt = torch.tensor(decoder.prompt)
        read = [torch.cat([prompt, row[:-1]]) for row in rows]
        inputs["decoder_input_ids"] = pad_sequence(read, True, hub.layout.end)
        rows = [torch.cat([torch.full_like(prompt[1:], _IGNORED), row]) for row in rows]
    # Parakeet takes only its blank for padding.
    is_parakeet = hub.network.config.model_type == "parakeet_ctc"
    inputs["labels"] = pad_sequence(rows, True, hub.layout.blank if is_parakeet else _IGNORED)
    device = torch.device(hub.device)
    with torch.autocast(device.type, torch.bfloat16, has_quick_bfloat16(device)):
        loss: Tensor = hub.network(**{k: v.to(device) for k, v in inputs.items()}).loss
    return loss


def finetune(
    start: Path,
    train: Sequence[Path],
    valid: Path,
    language: str,
    hold_out: Share | None,
    settings: TrainingSettings,
    speeds: Sequence[float],
    device: str,
    *,
    directory: Path,
) -> None:
    """Train, or go on from the checkpoint in `directory`. Processes share each batch."""
    hub, (rank, size) = Hub(str(start), language, device), rank_and_size()
    network = hub.network
    examples = [each for data in train for each in _read(hub, data, language, hold_out)]
    held_out = sorted(_read(hub, valid, language, None), key=lambda each: each.seconds)
    network.config.update({"ctc_loss_reduction": "mean", "ctc_zero_infinity": True})
    # The convolutions that read the waveform stay as they are, as in wav2vec 2.0's own recipe.
    with suppress(AttributeError):
        network.freeze_feature_encoder()
    if settings.frozen_encoder:
        parts = (part for name, part in network.named_modules() if name.endswith("encoder"))
        next(parts).requires_grad_(False)

    def losses(rng: random.Random) -> Iterator[Tensor]:
        # `transformers` masks its inputs with numpy's generator.
        np.random.seed(rng.getrandbits(32))
        for module in network.modules():
            # Small batches would spoil the statistics, which no checkpoint holds.
            if isinstance(module, torch.nn.BatchNorm1d):
                module.eval()
        for batch in shuffled_batches(examples, lambda e: e.seconds, settings.batch_size, rng):
            drawn = rng.choices(speeds, k=len(batch))
            yield _loss(hub, batch[rank::size] or batch[:1], drawn)

    @torch.no_grad()
    def evaluate() -> dict[str, float]:
        parts = batched(held_out, settings.batch_size)
        loss = sum(len(b) * float(_loss(hub, b, [1] * len(b))) for b in parts) / len(held_out)
        return {"valid_loss": loss, "score": -loss}

    loop = Loop(network, losses, evaluate, settings.seed, settings.learning_rate, settings.epochs)
    loop.averaging, loop.clip, loop.warmup = 0.9, 1.0, _WARMUP_STEPS
    loop.run(directory)
    if not rank:
        hub.save(directory)
