"""Whisper's network, cut into the three graphs that a search calls."""

from itertools import batched
from typing import Any

import torch
from torch import Tensor, nn


def _heads(attention: Any, rows: Tensor) -> Tensor:
    return rows.reshape(rows.shape[0], -1, attention.num_heads, attention.head_dim).transpose(1, 2)


def _attend(attention: Any, rows: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """`keys` are transposed."""
    queries = _heads(attention, attention.q_proj(rows) * attention.head_dim**-0.5)
    mixed = (queries @ keys).softmax(dim=-1) @ values
    output: Tensor = attention.out_proj(mixed.transpose(1, 2).flatten(2))
    return output


def _keys_and_values(attention: Any, rows: Tensor) -> list[Tensor]:
    return [_heads(attention, each(rows)) for each in (attention.k_proj, attention.v_proj)]


class Encoder(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.encoder = network.model.encoder

    def forward(self, features: Tensor) -> tuple[Tensor]:
        return (self.encoder(features)[0][0],)


class Memory(nn.Module):
    """Gives each layer's keys and values of the encoder's states."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.attentions = nn.ModuleList(each.encoder_attn for each in network.model.decoder.layers)

    def forward(self, states: Tensor) -> tuple[Tensor, ...]:
        pairs = (_keys_and_values(attention, states[None]) for attention in self.attentions)
        return tuple(each for keys, values in pairs for each in (keys.transpose(2, 3), values))


class Step(nn.Module):
    """Extends each of `parents` by its unit. Gives the next units' log scores, and the cache."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.decoder, self.output = network.model.decoder, network.proj_out

    def forward(self, parents: Tensor, units: Tensor, *kept: Tensor) -> tuple[Tensor, ...]:
        """`kept` is the cache, and then the memory."""
        decoder, pairs, cache = self.decoder, list(batched(kept, 2)), []
        rows = decoder.embed_tokens(units[:, None])
        rows = rows + decoder.embed_positions.weight[kept[0].shape[2]]
        for number, layer in enumerate(decoder.layers):
            normed = layer.self_attn_layer_norm(rows)
            both = zip(pairs[number], _keys_and_values(layer.self_attn, normed), strict=True)
            keys, values = (torch.cat([old[parents], new], dim=2) for old, new in both)
            cache += [keys, values]
            rows = rows + _attend(layer.self_attn, normed, keys.transpose(2, 3), values)
            normed = layer.encoder_attn_layer_norm(rows).transpose(0, 1)
            attended = _attend(layer.encoder_attn, normed, *pairs[len(decoder.layers) + number])
            rows = rows + attended.transpose(0, 1)
            rows = rows + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(rows))))
        return self.output(decoder.layer_norm(rows))[:, 0].log_softmax(dim=-1), *cache
