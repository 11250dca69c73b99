"""What synthesised speech is heard through and over: a room, and several kinds of noise."""

from collections.abc import Callable
from functools import cache

import numpy as np

from slu.asr.noise import colour
from slu.domain import espeak

RATE = 16000
_ROOMS = 100
_CHATTER = (
    "I thought that they were coming on Thursday, but her brother says the train was cancelled, "
    "so we may as well finish painting the garden wall before it gets dark outside"
)


@cache
def _room(number: int) -> np.ndarray:
    """Return the impulse response of one of a fixed series of rooms, by the image method."""
    import pyroomacoustics

    rng = np.random.default_rng(number)
    size = rng.uniform([3, 3, 2.4], [8, 6, 3.5])
    walls = pyroomacoustics.Material(rng.uniform(0.25, 0.7))
    room = pyroomacoustics.ShoeBox(size, RATE, materials=walls, max_order=20)
    mouth = size * rng.uniform(0.2, 0.8, 3)
    room.add_source(mouth)
    room.add_microphone(np.clip(mouth + rng.uniform(-1.5, 1.5, 3), 0.2, size - 0.2))
    room.compute_rir()
    return np.asarray(room.rir[0][0])


def in_room(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    response = _room(int(rng.integers(_ROOMS)))
    size = 1 << (len(samples) + len(response)).bit_length()
    return np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(response, size))[: len(samples)]


def steady(length: int, rng: np.random.Generator) -> np.ndarray:
    """Return a hiss or a hum."""
    slope = np.linspace(0, -rng.uniform(0, 30), 8)
    return colour(rng.standard_normal(length), slope + rng.normal(0, 4, 8))


def clatter(length: int, rng: np.random.Generator) -> np.ndarray:
    """Return knocks and rings over a steady noise."""
    noise = steady(length, rng)
    noise /= noise.std()
    for start in rng.integers(length, size=1 + rng.poisson(3 * length / RATE)):
        times = np.arange(min(RATE // 2, length - start)) / RATE
        ring = np.sin(2 * np.pi * rng.uniform(200, 6000, (4, 1)) * times).sum(axis=0)
        sound = rng.random() * ring + rng.random() * rng.standard_normal(len(times))
        decay = np.exp(-times / rng.uniform(0.005, 0.1))
        noise[start : start + len(times)] += rng.uniform(1, 6) * sound * decay
    return noise


@cache
def _talker(number: int) -> np.ndarray:
    voice = f"en-us+{'mf'[number % 2]}{1 + number % 5}"
    sound, _ = espeak.speak(_CHATTER, voice, 200 + 8 * number, 45 + 5 * number, number)
    return np.frombuffer(sound, np.int16).astype(np.float64)


def babble(length: int, rng: np.random.Generator) -> np.ndarray:
    """Return several people who talk at once, too many to follow."""
    talkers = map(_talker, rng.integers(10, size=rng.integers(5, 10)).tolist())
    each = [np.resize(np.roll(voice, rng.integers(len(voice))), length) for voice in talkers]
    return in_room(np.sum(each, axis=0), rng)


NOISES: dict[str, Callable[[int, np.random.Generator], np.ndarray]] = {
    "steady": steady,
    "clatter": clatter,
    "babble": babble,
}
