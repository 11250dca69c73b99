"""The in-domain neural language model, for shallow fusion and for rescoring."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence

from slu.asr.checkpoints import Checkpoint
from slu.asr.scorers import BatchScorer
from slu.asr.units import UNKNOWN
from slu.errors import InputError


class NeuralLm:
    def __init__(self, directory: Path, device: str = "cpu") -> None:
        self.checkpoint = Checkpoint.load(directory)
        self._network, self._device = self.checkpoint.network(device), device

    @torch.inference_mode()
    def score(self, texts: Sequence[str]) -> list[float]:
        """Return the log probability of each normalised text."""
        rows = [
            torch.tensor(self.checkpoint.units.encode(text), dtype=torch.long) for text in texts
        ]
        batch = pad_sequence(rows, batch_first=True).to(self._device)
        lengths = torch.tensor(list(map(len, rows)), device=self._device)
        return list((-self._network.nll(batch, lengths)[0].sum(dim=1)).tolist())

    def numbers(self, spellings: Sequence[bytes], end: int) -> list[int]:
        """Return this model's index for each unit of a recogniser."""
        units = self.checkpoint.units
        own = {spelling.lower(): n for n, spelling in enumerate(units.spellings()) if spelling}
        if max(len(each.decode(errors="ignore")) for each in spellings) > 1 and not units.pieces:
            raise InputError(
                "the LM writes characters and the recogniser longer units. Set asr.lm.units to "
                "the recogniser's training, or use bias_weight in place of lm_weight."
            )
        numbers = [own.get(each.lower(), units.names.index(UNKNOWN)) for each in spellings]
        numbers[end] = self._network.eos
        return numbers

    def scorer(self, numbers: Sequence[int]) -> BatchScorer:
        unused = torch.zeros(1, 1, device=self._device)
        return BatchScorer(self._network.lm, unused, self._network.sos, numbers)
