"""Kaldi's log mel filterbanks, with CMVN statistics and speed perturbation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import kaldi_native_fbank as knf
import numpy as np

from slu.asr.audio import Audio, Recordings
from slu.asr.settings import FeatureSettings
from slu.asr.shards import Share, keys_of
from slu.corpora.datadir import DataDir
from slu.kaldi.archives import Archive, write_archive
from slu.kaldi.tables import read_table, write_table

_INT16_SCALE = 32768


def filterbanks(audio: Audio, settings: FeatureSettings, speed: float = 1.0) -> np.ndarray:
    """Return the log mel filterbanks, with a row every 10 ms and no rows for silence."""
    samples = audio.speech(settings.rate, speed) * _INT16_SCALE
    if not len(samples):
        return np.zeros((0, settings.bins), np.float32)
    # Kaldi's dither is unseeded. This one gives a recording the same features every time.
    samples += np.random.default_rng(0).standard_normal(len(samples), np.float32)
    options = knf.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.samp_freq = settings.rate
    options.mel_opts.num_bins = settings.bins
    computer = knf.OnlineFbank(options)
    computer.accept_waveform(settings.rate, samples.tolist())
    computer.input_finished()
    rows = np.stack([computer.get_frame(row) for row in range(computer.num_frames_ready)])
    return rows - rows.mean(axis=0) if settings.subtract_mean else rows


def dump_features(
    data: Path,
    out: Path,
    settings: FeatureSettings,
    destination: Path | None = None,
    raw: bool = False,
    share: Share = (1, 1),
) -> None:
    """Write `feats`, each speaker's `cmvn`, `utt2num_frames` and `utt2uniq`.

    With `raw` the features are the samples, for ESPnet models that have a front end.
    """
    speakers = DataDir(data).table("utt2spk")
    frames, originals = {}, {}
    stats: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((2, settings.bins + 1)))

    def compute() -> Iterator[tuple[str, np.ndarray]]:
        for original, audio in Recordings(data).each(keys_of(data, share)):
            for speed in dict.fromkeys(settings.speeds or [1.0]):
                prefix = "" if speed == 1 else f"sp{speed}-"
                if raw:
                    rows = audio.speech(settings.rate, speed)
                else:
                    rows = filterbanks(audio, settings, speed)
                    total = stats[prefix + speakers.get(original, original)]
                    total[0] += [*rows.sum(axis=0), len(rows)]
                    total[1, :-1] += np.square(rows).sum(axis=0)
                frames[prefix + original], originals[prefix + original] = str(len(rows)), original
                yield prefix + original, rows

    write_archive(out / "feats.ark", compute(), destination)
    write_archive(out / "cmvn.ark", sorted(stats.items()), destination)
    write_table(out / "utt2num_frames", frames)
    write_table(out / "utt2uniq", originals)


def merge_features(shards: Sequence[Path], out: Path, destination: Path | None = None) -> None:
    """Join what `dump_features` wrote for each share of a set."""
    arrays = (entry for shard in shards for entry in Archive(shard / "feats.scp").items())
    write_archive(out / "feats.ark", arrays, destination)
    stats: dict[str, np.ndarray] = {}
    for speaker, total in (e for shard in shards for e in Archive(shard / "cmvn.scp").items()):
        stats[speaker] = stats.get(speaker, 0) + total.astype(np.float64)
    write_archive(out / "cmvn.ark", sorted(stats.items()), destination)
    for name in ("utt2num_frames", "utt2uniq"):
        write_table(out / name, {k: v for s in shards for k, v in read_table(s / name).items()})
