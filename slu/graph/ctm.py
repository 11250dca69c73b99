"""NIST's time-marked words: `recording channel start duration word [confidence]`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from slu.errors import InputError
from slu.files import PathLike
from slu.graph.symbols import to_word
from slu.kaldi.spool import Spool
from slu.kaldi.tables import read_parsed

# Its channel, start, middle and text.
type _Word = tuple[str, float, float, str]


def _segment(line: str) -> tuple[str, float, float]:
    recording, start, end = line.split()[:3]
    return recording, float(start), float(end) if float(end) >= 0 else math.inf


def _words(lines: Iterable[tuple[int, str]], where: PathLike) -> Iterator[tuple[str, _Word]]:
    for number, line in lines:
        if line.startswith(";;"):
            continue
        try:
            recording, channel, start, duration, word = line.split()[:5]
            middle = float(start) + float(duration) / 2
            yield recording, (channel, float(start), middle, "" if word == "@" else to_word(word))
        except ValueError:
            raise InputError(
                f"{where}:{number}: expected 'recording channel start duration word'."
            ) from None


def read_ctm(
    lines: Iterable[tuple[int, str]], where: PathLike, segments: PathLike | None = None
) -> Iterator[tuple[str, str]]:
    """Yield the text of each recording, or of each utterance if there are `segments`.

    A recording with several channels gives `recording-channel`.
    """
    recordings, cuts = Spool(_words(lines, where)), defaultdict(list)
    table = read_parsed(segments, _segment) if segments else {}
    for key, (recording, start, end) in table.items():
        if key not in recordings:
            cuts[recording].append((key, start, end))
    for recording, words in recordings.items():
        words.sort(key=itemgetter(0, 1))
        channels = {channel: list(timed) for channel, timed in groupby(words, itemgetter(0))}
        for channel, timed in channels.items():
            name = f"{recording}-{channel}"
            name = name if len(channels) > 1 or name in cuts else recording
            for key, start, end in cuts.get(name) or [(name, -math.inf, math.inf)]:
                yield key, " ".join(w for _, _, middle, w in timed if start <= middle < end and w)
