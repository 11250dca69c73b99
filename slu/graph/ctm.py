"""NIST's time-marked words: `recording channel start duration word [confidence]`."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from slu.errors import InputError
from slu.files import PathLike
from slu.graph.symbols import to_word
from slu.graph.wordgraph import WordGraph
from slu.kaldi.spool import Spool
from slu.kaldi.tables import read_parsed

# Its channel, start and middle, and its readings with their shares. Most words have one.
type _Word = tuple[str, float, float, dict[str, float]]

_BEGIN, _NEXT, _END = "<ALT_BEGIN>", "<ALT>", "<ALT_END>"


def _segment(line: str) -> tuple[str, float, float]:
    recording, start, end = line.split()[:3]
    return recording, float(start), float(end) if float(end) >= 0 else math.inf


def _word(fields: list[str]) -> tuple[str, _Word]:
    recording, channel, start, duration, word = fields[:5]
    middle = float(start) + float(duration) / 2
    return recording, (channel, float(start), middle, {"" if word == "@" else to_word(word): 1})


def _alternatives(block: list[list[list[str]]]) -> tuple[str, _Word]:
    """Join a block's readings into one word. Each weighs as its words' least confidence."""
    timed = [_word(fields) for reading in block for fields in reading if fields[2] != "*"]
    recording, (channel, start, middle, _) = min(timed, key=lambda each: each[1][1])
    shares: dict[str, float] = defaultdict(float)
    for reading in block:
        text = " ".join(to_word(fields[4]) for fields in reading if fields[4] != "@")
        stated = [float(fields[5]) for fields in reading if fields[5:] and fields[5] != "NA"]
        shares[text] += min(stated) if stated and min(stated) > 0 else 1 / len(block)
    return recording, (channel, start, middle, dict(shares))


def _words(lines: Iterable[tuple[int, str]], where: PathLike) -> Iterator[tuple[str, _Word]]:
    block: list[list[list[str]]] = []
    for number, line in lines:
        if line.startswith(";;"):
            continue
        try:
            fields = line.split()
            mark = fields[4].upper()
            if mark in (_BEGIN, _NEXT, _END) and bool(block) == (mark == _BEGIN):
                raise InputError(f"{where}:{number}: this {mark} has no partner.")
            if mark == _END:
                yield _alternatives(block)
                block = []
            elif mark in (_BEGIN, _NEXT):
                block.append([])
            elif block:
                block[-1].append(fields)
            else:
                yield _word(fields)
        except InputError:
            raise
        except (ValueError, IndexError):
            raise InputError(
                f"{where}:{number}: expected 'recording channel start duration word'."
            ) from None
    if block:
        raise InputError(f"{where}: an {_BEGIN} is never closed.")


def _evidence(words: list[dict[str, float]]) -> str | WordGraph:
    if all(len(readings) == 1 for readings in words):
        return " ".join(text for readings in words for text in readings if text)
    arcs = [
        (at, at + 1, text, math.log(share / sum(readings.values())))
        for at, readings in enumerate(words)
        for text, share in readings.items()
    ]
    return WordGraph.from_arcs(arcs, 0, len(words)).respelt(str.split)


def read_ctm(
    lines: Iterable[tuple[int, str]], where: PathLike, segments: PathLike | None = None
) -> Iterator[tuple[str, str | WordGraph]]:
    """Yield the text of each recording, or of each utterance if there are `segments`.

    One with alternatives is a graph. A recording with several channels gives `recording-channel`.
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
                yield key, _evidence([w for _, _, middle, w in timed if start <= middle < end])
