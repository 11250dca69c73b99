"""Mix a random stretch of a noise into each recording of DATA_DIR, into OUT_DIR/wav.scp."""

import math
import zlib
from argparse import ArgumentParser, Namespace
from functools import cache
from pathlib import Path

import numpy as np

from slu.asr.audio import Audio, Recordings, read_audio, write_recordings
from slu.asr.noise import mix
from slu.cli import audio_arguments


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("noise", metavar="NOISE_FILE", type=Path)
    parser.add_argument("snr", metavar="DB", type=float, help="between the loudest frames")
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    audio_arguments.add_output(parser)


def run(args: Namespace) -> None:
    noise = cache(read_audio(args.noise, limit=math.inf).at)

    def noisy(key: str, audio: Audio) -> tuple[str, Audio]:
        rng = np.random.default_rng(zlib.crc32(key.encode()))
        return key, Audio(mix(audio.samples, noise(audio.rate), args.snr, rng), audio.rate)

    mixed = (noisy(*each) for each in Recordings(args.data).each())
    write_recordings(args.output, mixed, args.home or args.output)
