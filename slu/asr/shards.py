"""Shares of a set, for jobs and for folds."""

from collections.abc import Sequence
from pathlib import Path

from slu.asr.audio import Recordings
from slu.corpora.datadir import DataDir
from slu.domain.text import normalise

type Share = Sequence[int]


def keys_of(data: Path, share: Share = (1, 1)) -> list[str]:
    """Return the utterances of share K of N. Speakers stay whole if there are at least N."""
    speakers = DataDir(data).table("utt2spk") or {key: key for key in Recordings(data).keys}
    number, count = share
    if len(set(speakers.values())) < count:
        speakers = {key: key for key in speakers}
    chosen = set(sorted(set(speakers.values()))[number - 1 :: count])
    return [key for key, speaker in speakers.items() if speaker in chosen]


def transcripts(data: Path, language: str, hold_out: Share | None = None) -> dict[str, str]:
    """Return a set's normalised transcripts, less the fold `hold_out` if it is `train`."""
    left = set(keys_of(data, hold_out)) if hold_out and data.name == "train" else set()
    texts = DataDir(data).text
    return {key: normalise(text, language) for key, text in texts.items() if key not in left}
