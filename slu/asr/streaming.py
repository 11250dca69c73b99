"""Answering live audio, one utterance at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from slu.asr.audio import Audio
from slu.asr.pauses import Endpointer, Stretch
from slu.errors import InputError

type Answer = dict[str, Any]


def _samples(chunks: Iterable[bytes | np.ndarray], rate: int) -> Iterator[np.ndarray]:
    """A chunk of bytes may end in the middle of a sample."""
    rest = b""
    for chunk in chunks:
        if isinstance(chunk, bytes | bytearray | memoryview):
            data = rest + bytes(chunk)
            rest = data[len(data) // 2 * 2 :]
            chunk = np.frombuffer(data, "<i2", len(data) // 2)
        if np.ndim(chunk) == 0:
            raise InputError("stream takes a series of chunks. Put a single one in a list.")
        yield Audio.of(chunk, rate).samples


def answer_each(
    parse: Callable[[Audio], Answer], chunks: Iterable[bytes | np.ndarray], rate: int, pause: float
) -> Iterator[Answer]:
    """Yield an answer for each utterance that has words.

    An utterance is parsed early in the pause that may close it, so that its answer is ready.
    """
    if not (4000 <= rate <= 384_000 and 0 < pause <= 10):
        raise InputError("give a rate from 4000 to 384000 Hz, and a pause of up to 10 seconds.")
    endpointer, ready = Endpointer(rate, pause), dict[tuple[float, float], Answer]()

    def answer(stretch: Stretch) -> Answer:
        if (times := stretch[1:]) not in ready:
            ready.clear()
            ready[times] = parse(stretch.audio) | {"start_time": times[0], "end_time": times[1]}
        return ready[times]

    def answers(stretches: Iterable[Stretch]) -> Iterator[Answer]:
        return (each for each in map(answer, stretches) if each["text"])

    for samples in _samples(chunks, rate):
        yield from answers(endpointer.feed(samples))
        if pending := endpointer.pending():
            answer(pending)
    yield from answers(endpointer.feed(np.zeros(0, np.float32), is_last=True))
