"""HTK's Standard Lattice Format."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from slu.errors import InputError
from slu.files import PathLike
from slu.graph.settings import InputSettings
from slu.graph.symbols import to_word
from slu.graph.wordgraph import EPSILON, MAX_ARCS, TOO_MANY_ARCS, WordGraph

_FIELD = re.compile(r"""(\w+)=(?:"((?:[^"\\]|\\.)*)"(?!\S)|(\S*))""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_SHORT = {
    "UTTERANCE": "U",
    "VERSION": "V",
    "NODES": "N",
    "LINKS": "L",
    "WORD": "W",
    "START": "S",
    "END": "E",
    "time": "t",
    "acoustic": "a",
    "language": "l",
    "posterior": "p",
}
_START, _FINAL = -1, 1 << 62

type _Fields = dict[str, str]


def _word(written: str) -> str:
    """Undo HTK's escapes: a backslash before a quote, and octal for bytes past ASCII."""
    if "\\" in written:
        plain = _ESCAPE.sub(
            lambda escape: bytes([int(escape[1], 8)]) if len(escape[1]) == 3 else escape[1],
            written.encode(),
        )
        written = plain.decode()
    return to_word(re.sub(r"(?<=.)\(\d+\)$", "", written))


class _Link(NamedTuple):
    start: int
    end: int
    word: str | None
    acoustic: float | None
    language: float | None
    posterior: float | None


@dataclass
class _Lattice:
    header: _Fields = field(default_factory=dict)
    words: dict[int, str] = field(default_factory=dict)
    times: dict[int, float] = field(default_factory=dict)
    links: list[_Link] = field(default_factory=list)

    def add(self, fields: _Fields) -> None:
        if "J" in fields:
            word = _word(fields["W"]) if "W" in fields else None
            scores = (float(fields[name]) if name in fields else None for name in "alp")
            self.links.append(_Link(int(fields["S"]), int(fields["E"]), word, *scores))
        elif "I" in fields:
            if "L" in fields:
                raise InputError("sub-lattices are not read. Expand them first.")
            self.words[int(fields["I"])] = _word(fields.get("W", EPSILON))
            self.times[int(fields["I"])] = float(fields.get("t", 0))
        else:
            self.header |= fields
        if max(len(self.links), int(fields.get("L", 0))) > MAX_ARCS:
            raise InputError(TOO_MANY_ARCS)

    def _scores(self, settings: InputSettings) -> Iterator[float]:
        base = float(self.header.get("base", math.e))
        lm_scale = float(self.header.get("lmscale", 0)) or 1
        scale = settings.acoustic_scale
        if scale is None and all(
            link.language is None and link.posterior is not None for link in self.links
        ):
            # With no LM scores, as from PocketSphinx, only the posteriors hold the LM's opinion.
            leaving: dict[int, float] = {}
            for link in self.links:
                leaving[link.start] = leaving.get(link.start, 0) + max(link.posterior or 0, 1e-30)
            for link in self.links:
                yield math.log(max(link.posterior or 0, 1e-30) / leaving[link.start])
            return
        penalty = float(self.header.get("wdpenalty", 0)) / lm_scale
        scale = float(self.header.get("acscale", 1)) / lm_scale if scale is None else scale

        def natural(score: float | None) -> float:
            if score is None:
                return 0
            return score * math.log(base) if base else math.log(max(score, 1e-300))

        for _, end, word, acoustic, language, _ in self.links:
            link_word = self.words.get(end) if word is None else word
            score = scale * natural(acoustic) + settings.lm_scale * natural(language)
            yield score + (penalty * math.log(base or math.e) if link_word else 0)

    def graph(self, settings: InputSettings) -> WordGraph:
        if len(self.links) < int(self.header.get("L", 0)):
            raise InputError(f"{len(self.links)} of {self.header['L']} links: it is cut short.")
        if "L" not in self.header and not self.links:
            raise InputError("there are no links: this is not SLF, or it is cut short.")
        arcs = [
            (start, end, self.words.get(end, EPSILON) if word is None else word, score)
            for (start, end, word, *_), score in zip(
                self.links, self._scores(settings), strict=True
            )
        ]
        sources, targets = {arc[0] for arc in arcs}, {arc[1] for arc in arcs}
        starts = [int(self.header["start"])] if "start" in self.header else sources - targets
        ends = [int(self.header["end"])] if "end" in self.header else targets - sources
        arcs += [(_START, node, self.words.get(node, EPSILON), 0.0) for node in sorted(starts)]
        arcs += [(node, _FINAL, EPSILON, 0.0) for node in self._latest(sorted(ends))]
        return WordGraph.from_arcs(arcs, _START, _FINAL)

    def _latest(self, ends: list[int]) -> list[int]:
        """Return the final nodes: the latest of those that no link leaves."""

        def lateness(node: int) -> tuple[float, bool, int]:
            timed = self.times.get(node, 0)
            return timed, not self.words.get(node), 0 if timed else node

        latest = max(map(lateness, ends), default=None)
        return [node for node in ends if lateness(node) == latest]


def is_slf(head: bytes) -> bool:
    """Return whether a file with this beginning is SLF, and not a Kaldi archive."""
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*+(?:#.*\s*+)*+[A-Za-z]+=", head))


def read_slf(
    text: str, where: PathLike, name: str, settings: InputSettings
) -> Iterator[tuple[str, WordGraph]]:
    """Yield each lattice of a file, keyed by its `UTTERANCE` or else by `name`."""
    lattices = [_Lattice()]

    def key(lattice: _Lattice) -> str:
        return "_".join(lattice.header.get("U", "").split()) or name

    for number, line in enumerate(text.splitlines(), 1):
        if line.lstrip().startswith("#"):
            continue
        fields = {_SHORT.get(each, each): a or b for each, a, b in _FIELD.findall(line)}
        if lattices[-1].links and fields.keys() & {"V", "U", "N"}:
            lattices.append(_Lattice())
        try:
            lattices[-1].add(fields)
        except (KeyError, ValueError) as error:
            cause = error if isinstance(error, InputError) else f"cannot read '{line[:80]}'."
            raise InputError(f"{where}:{number}: {key(lattices[-1])}: {cause}") from None
    for lattice in lattices:
        try:
            yield key(lattice), lattice.graph(settings)
        except ValueError as error:
            raise InputError(f"{where}: {key(lattice)}: {error}") from None
