import numpy as np
import pytest
import torch
from torch import nn
from torch.nn.utils import rnn

from slu.tagging import recurrence
from slu.tagging.lstm import BiLstm


def packed_twin(ours):
    twin = nn.LSTM(ours.forwards.input_size, ours.forwards.hidden_size, bidirectional=True)
    for theirs, own in zip(twin.parameters(), ours.parameters(), strict=True):
        theirs.data.copy_(own)
    return twin


def packed_states(twin, inputs, lengths):
    packed = rnn.pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
    return rnn.pad_packed_sequence(twin(packed)[0], batch_first=True)[0]


def random_batch(seed):
    """Few distinct inputs, so that sentences share their beginnings and their ends."""
    torch.manual_seed(seed)
    lengths = torch.randint(1, 9, (seed * 7 + 1,))
    table = torch.randn(3, 11) * (1 + seed * seed)
    inputs = table[torch.randint(3, (len(lengths), int(lengths.max())))].requires_grad_()
    return BiLstm(11, 13), inputs, lengths, torch.arange(inputs.shape[1]) < lengths[:, None]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("method", ["forward", "padded"])
def test_states_and_gradients_equal_those_of_a_packed_lstm(seed, method):
    ours, inputs, lengths, mask = random_batch(seed)
    twin, outer = packed_twin(ours), torch.randn(int(mask.sum()), 26)
    found = getattr(ours, method)(inputs, lengths)[mask]
    expected = packed_states(twin, inputs, lengths)[mask]
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)
    torch.testing.assert_close(
        torch.autograd.grad(found, [inputs, *ours.parameters()], outer),
        torch.autograd.grad(expected, [inputs, *twin.parameters()], outer),
        atol=1e-3,
        rtol=1e-4,
    )


@pytest.mark.parametrize("seed", range(5))
@torch.no_grad()
def test_shared_steps_give_the_same_states(seed):
    ours, inputs, lengths, mask = random_batch(seed)
    expected = packed_states(packed_twin(ours), inputs, lengths)
    torch.testing.assert_close(ours(inputs, lengths)[mask], expected[mask], atol=1e-5, rtol=0)


@pytest.mark.parametrize("backwards", [False, True])
def test_there_is_one_step_for_each_distinct_prefix(backwards):
    _, inputs, lengths, _ = random_batch(4)
    rows, numbers = recurrence.number_rows(inputs.detach().numpy(), lengths.numpy(), True)
    read = [row[:n][:: -1 if backwards else 1] for row, n in zip(numbers, lengths, strict=True)]
    prefixes = {tuple(each[: end + 1]) for each in read for end in range(len(each))}
    assert len(rows) == 3
    assert len(recurrence.grow(numbers, lengths.numpy(), backwards).row) == len(prefixes)


def test_rows_with_one_hash_stay_apart():
    inputs = np.array([[[3, 0], [0, 1]]], np.int32).view(np.float32)
    assert len(recurrence.number_rows(inputs, np.array([2]), True)[0]) == 2
