"""From a torch module to an ONNX model that is checked against it."""

import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from slu.errors import InputError
from slu.runtime.session import Session, on_host

_OPSET = 20
# Protocol Buffers cannot hold 2 GiB.
_LARGEST_FILE = 2_000_000_000
# How far a result may be from the module's, as a share of the largest.
_TOLERANCE = 0.005


class TorchGraph:
    """A module as a `Graph`, for a GPU or before it is exported."""

    def __init__(self, module: nn.Module, device: str | torch.device) -> None:
        self.module, self.device = module, device

    def tensors(self, arrays: Sequence[Any]) -> tuple[Tensor, ...]:
        return tuple(torch.as_tensor(each, device=self.device) for each in arrays)

    @torch.inference_mode()
    def __call__(self, *arrays: Any) -> Sequence[Tensor]:
        results: Sequence[Tensor] = self.module(*self.tensors(arrays))
        return results


def export(graph: TorchGraph, one: Sequence[Any], other: Sequence[Any]) -> onnx.ModelProto:
    """Trace a module on `one` set of inputs, and check the result on the `other`.

    An axis may vary if its size differs between the two.
    """
    names = [f"input{place}" for place in range(len(one))]
    varying = {
        name: {k: f"{name}_{k}" for k, size in enumerate(a.shape) if size != b.shape[k]}
        for name, a, b in zip(names, one, other, strict=True)
    }
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        # The tracer warns of every test of a shape. The comparison below finds those that matter.
        warnings.simplefilter("ignore")
        path = Path(folder, "model.onnx")
        try:
            # The newer exporter takes ten times as long, which every training would pay.
            torch.onnx.export(
                graph.module.eval(),
                graph.tensors(one),
                str(path),
                input_names=names,
                dynamic_axes=varying,
                opset_version=_OPSET,
                dynamo=False,
            )
        except RuntimeError as error:
            raise InputError(f"it cannot be exported to ONNX: {error}") from error
        for found, expected in zip(Session(path)(*map(on_host, other)), graph(*other), strict=True):
            if not _agree(found, on_host(expected)):
                raise InputError("its export to ONNX gives other results than it does.")
        model = onnx.load(path)
    for node in model.graph.node:
        node.ClearField("name")
    return model


def _agree(found: np.ndarray, expected: np.ndarray) -> bool:
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=1)
    return found.shape == expected.shape and np.allclose(found, expected, 0, _TOLERANCE * scale)


def save(model: onnx.ModelProto, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    is_large = sum(len(each.raw_data) for each in model.graph.initializer) > _LARGEST_FILE
    beside = path.with_suffix(".data")
    beside.unlink(missing_ok=True)
    onnx.save_model(model, path, save_as_external_data=is_large, location=beside.name)
