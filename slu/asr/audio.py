"""Recordings as mono waveforms: files, Kaldi's pipes and segments, at any rate."""

import hashlib
import io
import subprocess
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile
import soxr

from slu.errors import InputError
from slu.files import PathLike
from slu.kaldi.tables import read_parsed, read_table, recording_path, write_table
from slu.losses import attempt_each

MAX_SECONDS = 3600
SHORTEST_SECONDS = 0.1
_PADDED_SECONDS = 0.2
# Kaldi's extract-segments forgives an end this far past the recording's.
_OVERSHOOT_SECONDS = 0.5
_WAV_HEADER_BYTES = 4096
_QUIETEST = 10 ** (-65 / 20)


def _mono(samples: np.ndarray) -> np.ndarray:
    mixed = samples.mean(axis=1) if samples.ndim > 1 else samples
    return np.asarray(np.nan_to_num(mixed, posinf=0, neginf=0), np.float32)


class Audio(NamedTuple):
    """A mono waveform: samples between -1 and 1, and their rate in hertz."""

    samples: np.ndarray
    rate: int

    @classmethod
    def of(cls, samples: np.ndarray, rate: int) -> "Audio":
        """Convert floats or signed integers, with a column for each channel, to mono audio."""
        samples = np.asarray(samples)
        if samples.ndim > 2 or samples.dtype.kind not in "if" or rate < 1:
            raise InputError("give audio as (samples, rate), with a row for each instant.")
        if len(samples) > MAX_SECONDS * rate:
            raise InputError(f"the recording is over the limit of {MAX_SECONDS} s. Cut it up.")
        scale = -np.iinfo(samples.dtype).min if samples.dtype.kind == "i" else 1
        return cls(_mono(samples / scale), rate)

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    def at(self, rate: int, speed: float = 1.0) -> np.ndarray:
        """Return the samples at another rate, played `speed` times as fast."""
        if self.rate * speed == rate:
            return self.samples
        return np.asarray(soxr.resample(self.samples, self.rate * speed, rate))

    def speech(self, rate: int, speed: float = 1.0) -> np.ndarray:
        """Resample, and pad for any encoder. Return no samples if too short or too quiet."""
        if len(self.samples) < SHORTEST_SECONDS * self.rate or self.samples.std() < _QUIETEST:
            return np.zeros(0, np.float32)
        samples = self.at(rate, speed).astype(np.float32)
        return np.pad(samples, (0, max(0, round(_PADDED_SECONDS * rate) - len(samples))))


def _with_length(stream: BinaryIO) -> BinaryIO:
    """Let a WAV that declares a length of 0, as a piped one may, be read to its end."""
    head = stream.read(_WAV_HEADER_BYTES)
    size = head.find(b"data") + 4
    if head.startswith(b"RIFF") and size > 4 and head[size : size + 4] == bytes(4):
        return io.BytesIO(head[:size] + b"\xff" * 4 + head[size + 4 :] + stream.read())
    stream.seek(0)
    return stream


def _read(
    stream: BinaryIO, name: PathLike, start: float, end: float, limit: float = MAX_SECONDS
) -> Audio:
    try:
        with soundfile.SoundFile(_with_length(stream)) as sound:
            rate, length = sound.samplerate, sound.frames / sound.samplerate
            if max(start, end) > length + _OVERSHOOT_SECONDS:
                raise InputError(f"{name} lasts {length:.2f} s, and its segment ends after that.")
            seconds = (length if end < 0 else end) - start
            if seconds > limit:
                raise InputError(
                    f"{name}: {seconds:.0f} s is over the limit of {limit} s for an "
                    "utterance. Cut it up, for example with a segments file."
                )
            sound.seek(min(round(start * rate), sound.frames))
            samples = sound.read(max(round(seconds * rate), 0), "float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{name}: cannot read this as audio: {error.error_string} "
            "Convert it to WAV or FLAC, for example with ffmpeg."
        ) from None
    return Audio(_mono(samples), rate)


def read_audio(
    path: PathLike, start: float = 0, end: float = -1, limit: float = MAX_SECONDS
) -> Audio:
    with Path(path).open("rb") as stream:
        return _read(
            stream if stream.seekable() else io.BytesIO(stream.read()), path, start, end, limit
        )


def as_audio(recording: PathLike | bytes | tuple[np.ndarray, int]) -> Audio:
    """Return the audio of a file, of a file's bytes, or of samples and their rate."""
    if isinstance(recording, bytes | bytearray):
        return _read(io.BytesIO(recording), "the recording", 0, -1)
    return Audio.of(*recording) if isinstance(recording, tuple) else read_audio(recording)


def _run_pipe(command: str) -> bytes:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True)
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()[-200:]
        raise InputError(f"'{command.strip()}' failed with code {done.returncode}: {reason}")
    return done.stdout


def _parse_segment(text: str) -> tuple[str, float, float]:
    if len(fields := text.split()) != 3:
        raise InputError("expected: utterance recording start end.")
    start, end = float(fields[1]), float(fields[2])
    if not (0 <= start <= end or (start >= 0 and end == -1)):
        raise InputError("a segment must start at 0 or later, and end after that or at -1.")
    return fields[0], start, end


class Recordings:
    """The utterances of a data directory's `wav.scp` and `segments`."""

    def __init__(self, directory: Path) -> None:
        self._table = directory / "wav.scp"
        self._sources = read_table(self._table)
        self._segments = {key: (key, 0.0, -1.0) for key in self._sources}
        if (directory / "segments").exists():
            self._segments = read_parsed(directory / "segments", _parse_segment)
        self.keys = list(self._segments)
        # Neighbouring segments mostly share their recording.
        self._pipe = lru_cache(maxsize=1)(_run_pipe)

    def read(self, key: str) -> Audio:
        recording, start, end = self._segments.get(key, (key, 0, -1))
        if not (source := self._sources.get(recording)):
            raise InputError(f"there is no recording '{recording}'.")
        if source.endswith("|"):
            return _read(io.BytesIO(self._pipe(source[:-1])), source, start, end)
        return read_audio(recording_path(self._table, source), start, end)

    def each(self, keys: Collection[str] | None = None) -> Iterator[tuple[str, Audio]]:
        """Yield each utterance. One that cannot be read is reported, and counts as silence."""
        keys = self.keys if keys is None else keys
        what = f"of {self._table} could not be read"
        for key, audio in attempt_each(self.read, keys, self.keys, what):
            yield key, Audio(np.zeros(0, np.float32), 16000) if audio is None else audio


def write_recordings(
    directory: Path, recordings: Iterable[tuple[str, Audio]], destination: Path
) -> None:
    """Write `wav.scp` and FLAC files under `wav/`, which will be moved to `destination`."""
    (directory / "wav").mkdir(parents=True, exist_ok=True)
    paths = {}
    for key, audio in recordings:
        # Named by content, so that wav.scp changes when a recording does, and only then.
        name = Path("wav", f"{hashlib.sha256(audio.samples.tobytes()).hexdigest()[:16]}.flac")
        soundfile.write(directory / name, audio.samples, audio.rate)
        paths[key] = str(destination.absolute() / name)
    write_table(directory / "wav.scp", paths)
