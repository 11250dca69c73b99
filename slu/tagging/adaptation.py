"""Learning from other domains: fine-tuning, and Li 2019's adversarial shared encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from slu.errors import InputError
from slu.tagging.encoder import BlstmEncoder
from slu.tagging.features import Batch, Vocabulary
from slu.tagging.tagger import Tagger


def share_inputs(vocabularies: Sequence[Vocabulary]) -> None:
    """Give every domain the tokens, subwords and context of them all."""
    for name in ("tokens", "subwords", "context"):
        union = sorted({entry for each in vocabularies for entry in getattr(each, name)})
        for each in vocabularies:
            setattr(each, name, list(union))


def _names(vocabulary: Vocabulary) -> dict[str, list[object]]:
    """Return the names of the rows of each weight that depends on the domain."""
    tags: list[object] = ["O", *((mark, label) for label in vocabulary.labels for mark in "BI")]
    return {
        "encoder.inputs.tokens": list(vocabulary.tokens),
        "encoder.inputs.subwords": list(vocabulary.subwords),
        "encoder.inputs.context": list(vocabulary.context),
        "decoder.output": tags,
        "decoder.tags": [*tags, "edge"],
        "decoder": [*tags, "edge"],
        "classifier.output": list(vocabulary.classes),
    }


@torch.no_grad()
def carry_over(source: Tagger, target: Tagger) -> None:
    """Start `target` from `source`. Rows follow their tokens, tags and classes."""
    old_weights = source.network.state_dict()
    old_names, new_names = _names(source.vocabulary), _names(target.vocabulary)
    width = target.featuriser.settings.embedding_size
    for name, new in target.network.state_dict().items():
        owner, old = name.rpartition(".")[0], old_weights.get(name)
        # Class vectors are placed anew, by the encoder that is carried over.
        if old is None or "acoustic" in name or owner == "classifier":
            continue
        old = old.to(new.device)
        reads_features = name.startswith("encoder.") and name.endswith(
            ("weight_ih_l0", "features.weight")
        )
        if reads_features and len(old) == len(new):
            # The columns after the embedding are for the domain's own lexicons.
            new[:, :width] = old[:, :width]
        elif owner in new_names:
            places = {entry: row for row, entry in enumerate(old_names[owner])}
            pairs = [
                (row, places[entry])
                for row, entry in enumerate(new_names[owner])
                if entry in places
            ]
            rows, old_rows = torch.tensor(pairs, dtype=torch.long).reshape(-1, 2).T
            if name == "decoder.transitions":
                new[rows[:, None], rows] = old[old_rows[:, None], old_rows]
            elif old.shape[1:] == new.shape[1:]:
                new[rows] = old[old_rows]
            else:
                raise _mismatch(source)
        elif old.shape == new.shape:
            new.copy_(old)
        else:
            raise _mismatch(source)


@torch.no_grad()
def start_halfway(source: Tagger, target: Tagger) -> None:
    """Carry the weights over, then move the LSTMs and the decoder halfway back to random.

    A network that has converged on other domains is slow to learn new slots (Ash and Adams, 2020).
    """
    fresh = [
        (weight, weight.clone())
        for name, weight in target.network.named_parameters()
        if name.startswith(("encoder.lstm.", "decoder."))
    ]
    carry_over(source, target)
    for weight, random in fresh:
        weight.lerp_(random, 0.5)


def _mismatch(source: Tagger) -> InputError:
    settings = source.featuriser.settings
    return InputError(
        f"to fine-tune this model, use its encoder, decoder: {settings.decoder}, "
        f"embedding_size: {settings.embedding_size} and hidden: {settings.hidden}."
    )


class Adversary(nn.Module):
    """Tells the domain from the shared states, while the shared encoder learns to hide it."""

    def __init__(self, taggers: Sequence[Tagger], weight: float) -> None:
        """Tie the taggers' embeddings and shared encoders together."""
        super().__init__()
        first, *others = (tagger.network.encoder for tagger in taggers)
        assert isinstance(first, BlstmEncoder)
        for encoder in others:
            assert isinstance(encoder, BlstmEncoder)
            encoder.shared = first.shared
            for table in ("tokens", "subwords", "context"):
                setattr(encoder.inputs, table, getattr(first.inputs, table))
        self.weight = weight
        size = first.size // 2
        self.layers = nn.Sequential(nn.Linear(size, 64), nn.Tanh(), nn.Linear(64, len(taggers)))

    def forward(self, states: Tensor, batch: Batch[Tensor], domain: int) -> Tensor:
        shared = torch.cat(states.chunk(4, dim=2)[1::2], dim=2)
        pooled = (shared * batch.mask[:, :, None]).sum(dim=1) / batch.lengths[:, None]
        # The same value, with the gradient scaled and reversed.
        reversed_ = (1 + self.weight) * pooled.detach() - self.weight * pooled
        targets = torch.full((len(states),), domain, device=states.device)
        return nn.functional.cross_entropy(self.layers(reversed_), targets, reduction="sum")
