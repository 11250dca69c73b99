"""The requests that `slu parse --json` reads, one a line."""

from datetime import datetime
from pathlib import Path
from typing import Any

from slu.errors import InputError
from slu.graph.settings import InputSettings
from slu.graph.sources import read_lattice_source
from slu.graph.wordgraph import WordGraph
from slu.schema import Settings

type Nbest = list[str | tuple[str, float | None]]


def _file(name: str) -> Path:
    """Return the path of a plain file. A request may not name a command or standard input."""
    path = Path(name).absolute()
    if name.rstrip().endswith("|") or not path.is_file():
        raise InputError(f"there is no file {name}.")
    return path


class Request(Settings, frozen=True):
    """One utterance to parse. docs/python.md explains each key."""

    text: str | None = None
    nbest: Nbest | None = None
    sources: dict[str, str | Nbest] | None = None
    lattice: str | None = None
    audio: str | None = None
    context: str | None = None
    now: str | None = None
    values: dict[str, list[str]] | None = None
    id: Any = None

    def __post_init__(self) -> None:
        given = 4 - [self.text, self.nbest, self.sources, self.lattice].count(None)
        if given > 1 or (not given and self.audio is None):
            raise ValueError("give one of text, nbest, sources and lattice, or audio, or both")

    def hypotheses(
        self, settings: InputSettings
    ) -> str | Nbest | dict[str, str | Nbest] | WordGraph | None:
        if self.lattice is None:
            given = (each for each in (self.text, self.nbest, self.sources) if each is not None)
            return next(given, None)
        path = _file(self.lattice)
        words = path.with_name("words.txt")
        lattices = read_lattice_source([path], words if words.is_file() else None, settings)
        if len(lattices) != 1:
            raise InputError(f"{self.lattice} holds {len(lattices)} lattices. Expected one.")
        (graph,) = lattices.values()
        assert isinstance(graph, WordGraph)
        return graph

    def recording(self) -> Path | None:
        return None if self.audio is None else _file(self.audio)

    def time(self) -> datetime | None:
        try:
            return None if self.now is None else datetime.fromisoformat(self.now)
        except ValueError:
            raise InputError(f"now: write a time as 2027-01-31T09:00, not '{self.now}'.") from None
