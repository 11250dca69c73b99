"""An exported network, run by ONNX Runtime."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from slu.arrays import damaged
from slu.files import note_input

# A network as a function of arrays. Its results may stay on a device until `on_host` fetches them.
type Graph = Callable[..., Sequence[Any]]

# One utterance is too little work for more.
_MOST_THREADS = 4
_ERRORS_ONLY = 3


def on_host(result: Any) -> np.ndarray:
    return np.asarray(result if isinstance(result, np.ndarray) else result.numpy(force=True))


def open_session(model: Path | bytes, device: str = "cpu") -> onnxruntime.InferenceSession:
    """Open a model with as many threads as `$OMP_NUM_THREADS` allows."""
    options, allowed = onnxruntime.SessionOptions(), os.environ.get("OMP_NUM_THREADS", "")
    cores = min(_MOST_THREADS, len(os.sched_getaffinity(0)))
    options.intra_op_num_threads = int(allowed) if allowed.isdecimal() else cores
    options.log_severity_level = _ERRORS_ONLY
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Without this, sums of 8-bit products overflow on processors that lack VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    providers: list[Any] = ["CPUExecutionProvider"]
    kind, _, number = device.partition(":")
    if kind == "cuda" and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        providers.insert(0, ("CUDAExecutionProvider", {"device_id": int(number or 0)}))
    return onnxruntime.InferenceSession(model, options, providers)


class Session:
    """A `Graph` from `export`, whose inputs are named by their positions."""

    def __init__(self, model: Path | bytes, device: str = "cpu") -> None:
        try:
            self._session = open_session(model, device)
        # The library's errors have no common base.
        except Exception as error:
            if isinstance(model, Path):
                raise damaged(model) from error
            raise
        if isinstance(model, Path):
            note_input(model)
        # The export drops the inputs that a network does not read.
        names = (each.name for each in self._session.get_inputs())
        self._places = {name: int(name.removeprefix("input")) for name in names}

    def __call__(self, *arrays: np.ndarray) -> list[np.ndarray]:
        inputs = {name: arrays[place] for name, place in self._places.items()}
        results: list[np.ndarray] = self._session.run(None, inputs)
        return results
