"""A Hugging Face encoder in place of the BLSTM."""

from functools import lru_cache
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn

from slu.errors import InputError
from slu.tagging.encoder import Encoder
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.settings import NetworkSettings

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_MOST_PIECES = 8


def fetch(name: str, directory: Path) -> None:
    for part in _load(name, with_weights=True):
        part.save_pretrained(directory)


def _load(
    name: str, with_weights: bool
) -> tuple[transformers.PreTrainedModel, transformers.PreTrainedTokenizerBase]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if with_weights:
            model = transformers.AutoModel.from_pretrained(
                name, dtype=torch.float32, trust_remote_code=False
            )
            return model, tokenizer
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        return transformers.AutoModel.from_config(config, trust_remote_code=False), tokenizer
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder '{name}': {str(error).splitlines()[0]}"
        ) from None


class TransformerEncoder(Encoder):
    """Encodes a token as its first piece's state, plus a projection of our own features."""

    def __init__(
        self, vocabulary: Vocabulary, settings: NetworkSettings, saved: Path | None
    ) -> None:
        """Load a pretrained encoder, or from `saved` only the architecture, without weights."""
        super().__init__(vocabulary, settings)
        assert settings.encoder
        self.model, self.tokenizer = _load(
            str(saved or settings.encoder.model), with_weights=not saved
        )
        self.size = self.model.config.hidden_size
        self.features = nn.Linear(self.inputs.size, self.size)
        nn.init.zeros_(self.features.weight)
        self.model.get_input_embeddings().requires_grad_(False)
        if frozen := settings.encoder.frozen_layers:
            layers = next(each for each in self.model.modules() if isinstance(each, nn.ModuleList))
            self.model.requires_grad_(False)
            layers[frozen:].requires_grad_(True)
        self._pieces = lru_cache(maxsize=1 << 16)(self._split)
        self.opening, self.closing = (
            [] if mark is None else [mark]
            for mark in (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)
        )
        self.window = min(self.tokenizer.model_max_length, 512) - 2

    def _split(self, token: str) -> list[int]:
        pieces = self.tokenizer.encode(
            f" {token}", add_special_tokens=False, split_special_tokens=True
        )
        return list(pieces[:_MOST_PIECES]) or [self.tokenizer.unk_token_id or 0]

    def save(self, directory: Path) -> None:
        self.model.config.save_pretrained(directory)
        self.tokenizer.save_pretrained(directory)

    def forward(self, batch: Batch) -> Tensor:
        """Encode the batch. A sentence longer than the model's window is split into several."""
        windows: list[list[int]] = []
        places = []
        for sentence in batch.words:
            windows.append([])
            for pieces in map(self._pieces, sentence):
                if len(windows[-1]) + len(pieces) > self.window:
                    windows.append([])
                places.append((len(windows) - 1, len(self.opening) + len(windows[-1])))
                windows[-1] += pieces
        rows = [torch.tensor(self.opening + window + self.closing) for window in windows]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(
            batch.mask.device
        )
        padded = ids.masked_fill(ids < 0, self.tokenizer.pad_token_id or 0)
        hidden = self.model(input_ids=padded, attention_mask=(ids >= 0).long()).last_hidden_state
        row, column = torch.tensor(places, device=ids.device).T
        states: Tensor = self.features(self.inputs(batch))
        return states.index_put(
            (batch.mask,), hidden[row, column].to(states.dtype), accumulate=True
        )
