"""The training loop: seeded, resumable, with weight averaging and early stopping."""

import io
import logging
import random
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from slu.curves import write_curves
from slu.files import replacing, write_json

log = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.pt"
CURVE = "curve.json"
# Lengths are sorted within this many batches: little padding, yet batches differ every epoch.
_POOL = 16


def shuffled_batches[T](
    examples: Sequence[T], length: Callable[[T], float], size: int, rng: random.Random
) -> list[list[T]]:
    order = rng.sample(list(examples), len(examples))
    batches = []
    for start in range(0, len(order), size * _POOL):
        pool = sorted(order[start : start + size * _POOL], key=length)
        batches += [pool[k : k + size] for k in range(0, len(pool), size)]
    rng.shuffle(batches)
    return batches


def rank_and_size() -> tuple[int, int]:
    """Return this process's number among those that train together, and their count."""
    group = torch.distributed
    return (group.get_rank(), group.get_world_size()) if group.is_initialized() else (0, 1)


def _average_gradients(parameters: list[Tensor]) -> None:
    """Average over the processes. A layer that one of them skipped counts as zeros."""
    flat = torch.cat(
        [(torch.zeros_like(p) if p.grad is None else p.grad).flatten() for p in parameters]
    )
    torch.distributed.all_reduce(flat)
    parts = flat.div_(rank_and_size()[1]).split([each.numel() for each in parameters])
    for parameter, part in zip(parameters, parts, strict=True):
        parameter.grad = part.view_as(parameter)


@dataclass
class Loop:
    """Trains a model on `losses`, and keeps the epoch to which `evaluate` gives the best `score`.

    Each epoch is seeded on its own, so a resumed run equals an unbroken one.
    """

    model: nn.Module
    losses: Callable[[random.Random], Iterable[Tensor]]
    evaluate: Callable[[], dict[str, float]]
    seed: int
    learning_rate: float
    epochs: int
    patience: int = 0
    weight_decay: float = 0.0
    averaging: float = 0.0
    clip: float = 5.0
    # The steps over which the learning rates rise from nothing.
    warmup: int = 0
    # Other learning rates, for the parameters whose names start so.
    rates: Mapping[str, float] = field(default_factory=dict)

    def run(self, directory: Path) -> None:
        """Train, and leave the best weights in the model."""
        torch.set_flush_denormal(True)
        groups: dict[float, list[Tensor]] = {}
        for name, parameter in self.model.named_parameters():
            if parameter.requires_grad:
                own = (rate for start, rate in self.rates.items() if name.startswith(start))
                groups.setdefault(next(own, self.learning_rate), []).append(parameter)
        parameters = [parameter for group in groups.values() for parameter in group]
        optimiser = torch.optim.AdamW(
            [{"params": group, "lr": rate, "full_lr": rate} for rate, group in groups.items()],
            weight_decay=self.weight_decay,
            fused=True,
        )
        state: dict[str, Any] = {"curve": [], "steps": 0, "best_epoch": 0}
        state["average"] = _copy(parameters)
        if (directory / CHECKPOINT).exists():
            state = torch.load(directory / CHECKPOINT, parameters[0].device, weights_only=True)
            _assign(parameters, state["current"])
            optimiser.load_state_dict(state["optimiser"])
            log.info("resuming after epoch %d", len(state["curve"]))
        curve = state["curve"]
        for epoch in range(len(curve) + 1, self.epochs + 1):
            if self.patience and epoch - state["best_epoch"] > self.patience:
                break
            start = time.monotonic()
            loss = self._epoch(epoch, optimiser, state)
            state["current"] = _copy(parameters)
            _assign(parameters, state["average"])
            self.model.eval()
            figures = {"epoch": epoch, "train_loss": loss, **self.evaluate()}
            if not curve or figures["score"] > max(point["score"] for point in curve):
                state |= {"best": _copy(parameters), "best_epoch": epoch}
            _assign(parameters, state["current"])
            curve.append(figures)
            if not rank_and_size()[0]:
                _save(state | {"optimiser": optimiser.state_dict()}, directory / CHECKPOINT)
                write_json(directory / CURVE, curve)
                write_curves(directory, curve)
            shown = ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
            log.info("%s (%.1f s)", shown, time.monotonic() - start)
        log.info("keeping epoch %d", state["best_epoch"])
        _assign(parameters, state["best"])
        self.model.eval()

    def _epoch(self, epoch: int, optimiser: torch.optim.Optimizer, state: dict[str, Any]) -> float:
        rng = random.Random(f"{self.seed} {epoch}")
        torch.manual_seed(rng.getrandbits(63))
        self.model.train()
        parameters = [each for group in optimiser.param_groups for each in group["params"]]
        losses = []
        for loss in self.losses(rng):
            optimiser.zero_grad()
            loss.backward()
            if rank_and_size()[1] > 1:
                _average_gradients(parameters)
            for group in optimiser.param_groups if state["steps"] < self.warmup else ():
                group["lr"] = group["full_lr"] * (state["steps"] + 1) / self.warmup
            if self.clip:
                nn.utils.clip_grad_norm_(parameters, self.clip, foreach=True)
            optimiser.step()
            state["steps"] += 1
            # The window grows from nothing, so that the first, random weights are soon forgotten.
            keep = min(self.averaging, state["steps"] / (state["steps"] + 9))
            with torch.no_grad():
                torch._foreach_lerp_(state["average"], parameters, 1 - keep)
            losses.append(loss.detach())
        return float(torch.stack(losses).mean()) if losses else 0.0


def _copy(parameters: list[Tensor]) -> list[Tensor]:
    return [parameter.detach().clone() for parameter in parameters]


@torch.no_grad()
def _assign(parameters: list[Tensor], values: list[Tensor]) -> None:
    torch._foreach_copy_(parameters, values)


def _save(state: dict[str, Any], path: Path) -> None:
    # Through memory, so that a full disk is an OSError.
    buffer = io.BytesIO()
    torch.save(state, buffer)
    with replacing(path) as temporary:
        temporary.write_bytes(buffer.getbuffer())
