"""A Hugging Face encoder in place of the BLSTM."""

from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn

from slu.errors import InputError
from slu.tagging.encoder import Encoder
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.hub import load_weights
from slu.tagging.pieces import Marks, Pieces
from slu.tagging.settings import NetworkSettings

_NEIGHBOURS = 20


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
        if not tokenizer.is_fast:
            raise InputError("its tokenizer is not of the library `tokenizers`.")
        # On sentences this short, plain attention is the quickest.
        options: dict[str, Any] = {"attn_implementation": "eager"}
        if with_weights:
            return load_weights(transformers.AutoModel, name, **options), tokenizer
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        model = transformers.AutoModel.from_config(config, trust_remote_code=False, **options)
        return model, tokenizer
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot load the encoder '{name}': {str(error).splitlines()[0]}"
        ) from None


class TransformerEncoder(Encoder):
    """Encodes a token as the mean of its pieces' states, plus a projection of our own features.

    The last layer of a sentence encoder says much the same of every token, so a middle layer is
    read too. A network with no prototypes reads only the last layer, at each token's first piece.
    """

    pieces: Pieces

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
        own = self.tokenizer
        opening, closing = ([] if k is None else [k] for k in (own.cls_token_id, own.sep_token_id))
        window = min(own.model_max_length, 512) - 2
        marks = Marks(opening, closing, own.pad_token_id or 0, own.unk_token_id or 0, window)
        self.pieces = Pieces(own.backend_tokenizer.to_str(), marks, self.reads_all)

    @torch.no_grad()
    def similar(self, word: str) -> list[str]:
        """Return the whole words whose embeddings are nearest to a word's, if it is one piece."""
        pieces, _ = self.pieces.split((word,))
        if len(pieces) > 1:
            return []
        table = self.model.get_input_embeddings().get_parameter("weight")
        if self._norms is None:
            self._norms = table.norm(dim=1) + 1e-9
        nearest = (table @ table[pieces[0]] / self._norms).topk(min(_NEIGHBOURS, len(table)))
        found = (
            (k, str(self.tokenizer.decode(k)).strip().lower()) for k in nearest.indices.tolist()
        )
        return [
            w for k, w in found if w.isalpha() and w != word and self.pieces.split((w,))[0] == [k]
        ]

    def train(self, mode: bool = True) -> Self:
        """Leave the model's own dropout off. On a CPU it takes a third of the time."""
        super().train(mode)
        self.model.eval()
        return self

    def save(self, directory: Path) -> None:
        self.model.config.save_pretrained(directory)
        self.tokenizer.save_pretrained(directory)
        self.pieces.save(directory)

    def forward(self, batch: Batch[Tensor]) -> Tensor:
        ids = batch.pieces.flatten(0, 1)
        padded = ids.masked_fill(ids < 0, self.pieces.marks.padding)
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
        read = batch.piece_shares @ hidden.reshape(batch.pieces.shape[0], -1, self.size)
        states: Tensor = self.features(self.inputs(batch)).float() + read.float()
        return states
