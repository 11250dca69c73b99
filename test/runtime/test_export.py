import numpy as np
import pytest
import torch
from torch import nn

from slu.errors import InputError
from slu.runtime.export import TorchGraph, export
from slu.runtime.quantisation import is_costly, quantise
from slu.runtime.session import Session


class Wide(nn.Module):
    def __init__(self):
        super().__init__()
        self.table, self.dense = nn.Embedding(300, 256), nn.Linear(256, 300)
        self.pointwise = nn.Conv1d(300, 256, 1)

    def forward(self, ids):
        rows = self.dense(self.table(ids) * (1 + ids[:, :, None]))
        return (self.pointwise(rows.transpose(1, 2)),)


@pytest.fixture(scope="module")
def models():
    torch.manual_seed(0)
    graph = TorchGraph(Wide(), "cpu")
    plain = export(graph, [np.ones((2, 3), int)], [np.ones((3, 4), int)])
    return graph, plain.SerializeToString(), quantise(plain).SerializeToString()


def test_8_bits_take_a_quarter_of_the_room_and_err_little_in_any_row(models):
    graph, plain, quantised = models
    ids = np.random.default_rng(0).integers(300, size=(5, 9))
    expected = graph(ids)[0].numpy()
    errors = np.linalg.norm(Session(quantised)(ids)[0] - expected, axis=1)
    assert 0 < (errors / np.linalg.norm(expected, axis=1)).max() < 0.03
    assert len(quantised) < 0.27 * len(plain)


def test_a_row_does_not_depend_on_its_batch(models):
    session, ids = Session(models[2]), np.array([[0, 1, 2], [299, 298, 297]])
    assert np.array_equal(session(ids)[0][:1], session(ids[:1])[0])


def test_a_network_that_traces_wrongly_is_refused():
    class Branching(nn.Module):
        def forward(self, rows):
            return (rows * 2 if len(rows) > 2 else rows + 2,)

    with pytest.raises(InputError, match="other results"):
        export(TorchGraph(Branching(), "cpu"), [torch.ones(2)], [torch.ones(3)])


def test_a_damaged_file_is_named(write):
    with pytest.raises(InputError, match=r"network\.onnx is damaged"):
        Session(write("network.onnx", b"nonsense"))


def test_only_a_loss_beyond_chance_is_costly():
    assert is_costly([1, 2, 1, 0, 1])
    assert not is_costly([5, -4, 3, -2])
    assert not is_costly([0.1] * 9)
