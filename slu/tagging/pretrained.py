"""A Hugging Face encoder in place of the BLSTM."""

from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Self

import regex
import torch
import transformers
from torch import Tensor, nn

from slu.domain.text import UNSPACED
from slu.errors import InputError
from slu.tagging.encoder import Encoder
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.settings import NetworkSettings

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_MOST_PIECES = 8
_LONGEST_RUN = 30
_NEIGHBOURS = 20
_is_unspaced = regex.compile(rf"[{UNSPACED}]").match


def fetch(name: str, directory: Path) -> None:
    try:
        parts = _load(name, with_weights=True)
    except InputError as error:
        raise InputError(
            f"{error}\nWith no network, write the line 'systems: [offline_linker]' in "
            "conf/recipe.yaml, or give the encoder's folder as its model."
        ) from None
    for part in parts:
        part.save_pretrained(directory)


def _load(
    name: str, with_weights: bool
) -> tuple[transformers.PreTrainedModel, transformers.PreTrainedTokenizerBase]:
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        # On sentences this short, plain attention is the quickest.
        options: dict[str, Any] = {"attn_implementation": "eager", "trust_remote_code": False}
        if with_weights:
            model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, **options)
            return model, tokenizer
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        return transformers.AutoModel.from_config(config, **options), tokenizer
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder '{name}': {str(error).splitlines()[0]}"
        ) from None


class TransformerEncoder(Encoder):
    """Encodes a token as the mean of its pieces' states, plus a projection of our own features.

    The last layer of a sentence encoder says much the same of every token, so a middle layer is
    read too. A network with no prototypes reads only the last layer, at each token's first piece.
    """

    def __init__(
        self, vocabulary: Vocabulary, settings: NetworkSettings, saved: Path | None
    ) -> None:
        """Load a pretrained encoder, or from `saved` only the architecture, without weights."""
        super().__init__(vocabulary, settings)
        assert settings.encoder
        self.model, self.tokenizer = _load(
            str(saved or settings.encoder.model), with_weights=not saved
        )
        self.reads_all = bool(vocabulary.prototypes)
        self.sentence_size = self.model.config.hidden_size
        self.size = self.sentence_size * (1 + self.reads_all)
        self.features = nn.Linear(self.inputs.size, self.size)
        nn.init.zeros_(self.features.weight)
        nn.init.zeros_(self.features.bias)
        self.model.get_input_embeddings().requires_grad_(False)
        if frozen := settings.encoder.frozen_layers:
            layers = next(each for each in self.model.modules() if isinstance(each, nn.ModuleList))
            self.model.requires_grad_(False)
            layers[frozen:].requires_grad_(True)
        self._norms: Tensor | None = None
        self._pieces = lru_cache(maxsize=1 << 16)(self._split)
        self.opening, self.closing = (
            [] if mark is None else [mark]
            for mark in (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)
        )
        self.window = min(self.tokenizer.model_max_length, 512) - 2

    def _split(self, run: tuple[str, ...]) -> tuple[list[int], list[list[int]]]:
        """Return the pieces of tokens that no space parts, and the pieces of each token."""
        encoded = self.tokenizer(
            f" {''.join(run)}",
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )
        pieces = encoded.input_ids[: _MOST_PIECES * len(run)] or [self.tokenizer.unk_token_id or 0]
        if not self.reads_all:
            return pieces, [[0]]
        places = list(enumerate(encoded.offset_mapping[: len(pieces)]))
        return pieces, [
            [k for k, (first, last) in places if first < end and last > start] or [0]
            for start, end in pairwise(accumulate(map(len, run), initial=1))
        ]

    def _runs(self, sentence: tuple[str, ...]) -> list[tuple[str, ...]]:
        """Join the characters of unspaced scripts, so that the tokenizer finds their words."""
        runs: list[tuple[str, ...]] = []
        for token in sentence:
            is_open = self.reads_all and runs and len(runs[-1]) < _LONGEST_RUN
            if is_open and _is_unspaced(token) and _is_unspaced(runs[-1][-1]):
                runs[-1] += (token,)
            else:
                runs.append((token,))
        return runs

    @torch.no_grad()
    def similar(self, word: str) -> list[str]:
        """Return the whole words whose embeddings are nearest to a word's, if it is one piece."""
        pieces, _ = self._pieces((word,))
        if len(pieces) > 1:
            return []
        table = self.model.get_input_embeddings().get_parameter("weight")
        if self._norms is None:
            self._norms = table.norm(dim=1) + 1e-9
        nearest = (table @ table[pieces[0]] / self._norms).topk(min(_NEIGHBOURS, len(table)))
        found = (
            (k, str(self.tokenizer.decode(k)).strip().lower()) for k in nearest.indices.tolist()
        )
        return [w for k, w in found if w.isalpha() and w != word and self._pieces((w,))[0] == [k]]

    def train(self, mode: bool = True) -> Self:
        """Leave the model's own dropout off. On a CPU it takes a third of the time."""
        super().train(mode)
        self.model.eval()
        return self

    def save(self, directory: Path) -> None:
        self.model.config.save_pretrained(directory)
        self.tokenizer.save_pretrained(directory)

    def forward(self, batch: Batch) -> Tensor:
        """Encode the batch. A sentence longer than the model's window is split into several."""
        windows: list[list[int]] = []
        # For each piece that is read: its window, its place there, and its token.
        places, shares = [], []
        for number, sentence in enumerate(batch.words):
            windows.append([])
            token = number * batch.mask.shape[1]
            for pieces, by_token in map(self._pieces, self._runs(sentence)):
                if len(windows[-1]) + len(pieces) > self.window:
                    windows.append([])
                start = len(self.opening) + len(windows[-1])
                for own in by_token:
                    places += [(len(windows) - 1, start + k, token) for k in own]
                    shares += [1 / len(own)] * len(own)
                    token += 1
                windows[-1] += pieces
        rows = [torch.tensor(self.opening + window + self.closing) for window in windows]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1).to(
            batch.mask.device
        )
        padded = ids.masked_fill(ids < 0, self.tokenizer.pad_token_id or 0)
        if self.training and self.tokenizer.mask_token_id is not None:
            is_hidden = torch.rand(ids.shape, device=ids.device) < self.inputs.settings.word_dropout
            padded = padded.masked_fill(is_hidden, self.tokenizer.mask_token_id)
        output = self.model(
            input_ids=padded, attention_mask=(ids >= 0).long(), output_hidden_states=self.reads_all
        )
        hidden = output.last_hidden_state
        if self.reads_all:
            middle = output.hidden_states[len(output.hidden_states) // 2]
            hidden = torch.cat([hidden, middle], dim=2)
        row, column, tokens = torch.tensor(places, device=ids.device).T
        read = hidden[row, column] * torch.tensor(shares, device=ids.device)[:, None]
        states: Tensor = self.features(self.inputs(batch)).float()
        return states.flatten(0, 1).index_add(0, tokens, read.float()).view(states.shape)
