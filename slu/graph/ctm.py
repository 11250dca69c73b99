"""NIST's time-marked words: `recording channel start duration word [confidence]`."""

from collections import defaultdict
from collections.abc import Iterator

from slu.errors import InputError
from slu.files import PathLike
from slu.graph.symbols import to_word
from slu.kaldi.nbest import Hypothesis
from slu.kaldi.tables import read_parsed

# By recording and channel: each word's start, middle and text.
type _Words = dict[str, dict[str, list[tuple[float, float, str]]]]


def _segment(line: str) -> tuple[str, float, float]:
    recording, start, end = line.split()[:3]
    return recording, float(start), float(end) if float(end) >= 0 else float("inf")


def _utterances(words: _Words, segments: PathLike | None) -> Iterator[tuple[str, list[str]]]:
    cuts = defaultdict(list)
    for key, (recording, start, end) in (
        read_parsed(segments, _segment) if segments else {}
    ).items():
        if key not in words:
            cuts[recording].append((key, start, end))
    for recording, channels in words.items():
        for channel, said in channels.items():
            said.sort(key=lambda word: word[0])
            name = f"{recording}-{channel}"
            name = name if len(channels) > 1 or name in cuts else recording
            for key, start, end in cuts.get(name) or [(name, -float("inf"), float("inf"))]:
                yield key, [word for _, middle, word in said if start <= middle < end and word]


def read_ctm(
    text: str, where: PathLike, segments: PathLike | None = None
) -> dict[str, list[Hypothesis]]:
    """Words in order of time, by recording, or by utterance where there are `segments`.

    A recording with several channels gives `recording-channel`.
    """
    words: _Words = defaultdict(lambda: defaultdict(list))
    for number, line in enumerate(text.splitlines(), 1):
        if not (fields := line.split()) or fields[0].startswith(";;"):
            continue
        try:
            start, word = float(fields[2]), "" if fields[4] == "@" else to_word(fields[4])
            words[fields[0]][fields[1]].append((start, start + float(fields[3]) / 2, word))
        except (IndexError, ValueError):
            raise InputError(
                f"{where}:{number}: expected 'recording channel start duration word'."
            ) from None
    return {key: [Hypothesis(" ".join(said))] for key, said in _utterances(words, segments)}
