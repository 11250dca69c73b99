"""Usage: python -m bench.audio COFFEE_WORK_DIR

From a recording to its items, against `faster-whisper` (base, int8, beam 5) merely transcribing it.
Then the same recordings as one live stream. Each side has a process of its own, and one thread.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

import slu
from bench.timing import in_own_process
from slu.asr.audio import Recordings
from slu.asr.settings import PAUSE_SECONDS

RATE, CHUNK, COUNT = 16000, 800, 60


def _recordings(work: Path) -> list[np.ndarray]:
    recordings = Recordings(work / "data/test")
    return [recordings.read(key).at(RATE) for key in recordings.keys[:COUNT]]


def _mean_time(hear: Callable[[np.ndarray], object], work: Path) -> float:
    first, *others = _recordings(work)
    hear(first)
    start = time.process_time()
    for samples in others:
        hear(samples)
    return (time.process_time() - start) / len(others)


def ours(work: Path) -> float:
    model = slu.load(work / "exp/model")
    return _mean_time(lambda samples: model.parse(audio=(samples, RATE)), work)


def peer(work: Path) -> float:
    from faster_whisper import WhisperModel

    if not (folder := work / "bench/whisper-base").exists():
        options = "--model openai/whisper-base --quantization int8 --copy_files tokenizer.json"
        subprocess.run(["ct2-transformers-converter", *options.split(), "--output_dir", folder])
    model = WhisperModel(str(folder), compute_type="int8", cpu_threads=1)
    options = {"language": "en", "beam_size": 5, "without_timestamps": True}
    return _mean_time(lambda samples: list(model.transcribe(samples, **options)[0]), work)


def delays(work: Path) -> list[float]:
    """Return how long after its closing pause each answer comes, on a clock that skips waits."""
    silence = np.zeros(2 * RATE, np.float32)
    samples = np.concatenate([part for each in _recordings(work) for part in (each, silence)])
    waited = 0.0

    def live() -> Iterator[np.ndarray]:
        nonlocal waited
        waited = -time.process_time()
        for start in range(0, len(samples), CHUNK):
            waited = max(waited, (start + CHUNK) / RATE - time.process_time())
            yield samples[start : start + CHUNK]

    answers = slu.load(work / "exp/model").stream(live())
    return [waited + time.process_time() - a["end_time"] - PAUSE_SECONDS for a in answers]


def main(work: Path) -> None:
    own, theirs = in_own_process(ours, work), in_own_process(peer, work)
    print(f"a recording: {own:.3f} s, faster-whisper {theirs:.3f} s: {theirs / own:.1f} times")
    late = in_own_process(delays, work)
    median, slow = np.percentile(late, [50, 95])
    print(f"{len(late)} live answers: median {median:.3f} s late, 95th percentile {slow:.3f} s")
    print(f"the median is {median / theirs:.2f} of the peer's time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
