import pytest
import torch
from torch import nn
from torch.nn.utils import rnn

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
    torch.manual_seed(seed)
    lengths = torch.randint(1, 9, (seed * 7 + 1,))
    table = torch.randn(3, 11) * (1 + seed * seed)
    inputs = table[torch.randint(3, (len(lengths), int(lengths.max())))].requires_grad_()
    return BiLstm(11, 13), inputs, lengths, torch.arange(inputs.shape[1]) < lengths[:, None]


@pytest.mark.parametrize("seed", range(5))
def test_states_and_gradients_equal_those_of_a_packed_lstm(seed):
    ours, inputs, lengths, mask = random_batch(seed)
    twin, outer = packed_twin(ours), torch.randn(int(mask.sum()), 26)
    found = ours(inputs, lengths)[mask]
    expected = packed_states(twin, inputs, lengths)[mask]
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=0)
    torch.testing.assert_close(
        torch.autograd.grad(found, [inputs, *ours.parameters()], outer),
        torch.autograd.grad(expected, [inputs, *twin.parameters()], outer),
        atol=1e-3,
        rtol=1e-4,
    )
