"""What systems read, and what a system is."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from slu.corpora.datadir import DataDir
from slu.corpora.simulation import Simulator
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import Parse
from slu.domain.text import MAX_TOKENS, Token, join, tokenize, tokens, too_long
from slu.graph.settings import SIMULATED, TRANSCRIPT
from slu.graph.store import read_graphs
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import read_parsed

type Parameters = dict[str, float]


@dataclass
class Utterance:
    """`text` is the top hypothesis as written, and `context` the system's previous turn.

    One that is past a limit has an empty graph, and says why in `fault`.
    """

    key: str
    graph: WordGraph
    text: str = ""
    context: Sequence[Item] = ()
    acoustic: NDArray[np.float32] | None = None
    fault: str = ""

    def __post_init__(self) -> None:
        if self.graph.nodes > MAX_TOKENS and (fault := too_long(self.graph.longest())):
            self.graph, self.fault = WordGraph.from_tokens(()), fault

    def written(self, path: Sequence[str], language: str) -> tuple[str, list[Token]]:
        """A path of the graph as text, spelt as it was written if known, and its tokens."""
        units = tokenize(self.text, language)
        if [unit.text for unit in units] == list(path):
            return self.text, units
        text, units, end = join(path), [], 0
        for token in path:
            start = text.index(token, end)
            end = start + len(token)
            units.append(Token(token, start, end))
        return text, units


@dataclass
class Workspace:
    """Where the stages before SLU training keep their outputs."""

    data: Path
    graphs: Path
    encoder: Path | None = None

    def utterances(
        self, input_name: str, set_name: str, language: str, shard: Sequence[str] | None = None
    ) -> Iterator[Utterance]:
        """A set's utterances in key order, as an input gives them. `shard` is a run of keys."""
        keys = None if shard is None else set(shard)
        data = DataDir(self.data / set_name, keys)
        vectors: Mapping[str, Any] = {}
        if self.encoder:
            from slu.kaldi.archives import read_vectors

            vectors = read_vectors(self.encoder / set_name / "feats.scp")
        if input_name == TRANSCRIPT:
            texts = data.text
            graphs: Iterator[tuple[str, WordGraph]] = (
                (key, WordGraph.from_tokens(tokens(text, language))) for key, text in texts.items()
            )
        else:
            folder = self.graphs / input_name / set_name
            texts = read_parsed(folder / "text", str, keys)
            graphs = islice(read_graphs(folder, shard[0] if shard else None), len(texts))
        for key, graph in graphs:
            yield Utterance(
                key, graph, texts.get(key, ""), data.context.get(key, ()), vectors.get(key)
            )


@dataclass
class Training:
    """What a system is built from. `parts` are outputs of earlier steps, such as networks."""

    domain: Domain
    workspace: Workspace
    seed: int
    device: str = "cpu"
    parts: list[Path] = field(default_factory=list)

    def data(self, set_name: str = "train") -> DataDir:
        return DataDir(self.workspace.data / set_name)

    def utterances(self, input_name: str, set_name: str = "train") -> Iterator[Utterance]:
        if input_name == SIMULATED:
            return self._simulate(set_name)
        return self.workspace.utterances(input_name, set_name, self.domain.language)

    def _simulate(self, set_name: str) -> Iterator[Utterance]:
        """Errors can be undone only by a closed list of values, so without one there are none."""
        language = self.domain.language
        forms = [form for index, _ in self.domain.closed for form in index.forms]
        if not forms:
            return
        texts = chain(self.data().text.values(), forms)
        simulator = Simulator((tokens(text, language) for text in texts), self.domain.pronouncer)
        for utterance in self.utterances(TRANSCRIPT, set_name):
            heard = simulator.corrupt(utterance.graph.best(), random.Random(utterance.key))
            yield replace(utterance, graph=WordGraph.from_tokens(heard), text=join(heard))

    def folds(self, sets: Sequence[str], count: int) -> dict[str, int]:
        """Each utterance's fold. A speaker stays in one, unless there are too few of them."""
        speakers = {key: name for each in sets for key, name in self.data(each).speakers.items()}
        if len(set(speakers.values())) < 2 * count:
            speakers = {key: key for key in speakers}
        names = sorted(set(speakers.values()))
        random.Random(0).shuffle(names)
        fold = {name: number % count for number, name in enumerate(names)}
        return {key: fold[name] for key, name in speakers.items()}


class System(Protocol):
    """A kind of system. Its settings have a field `train_on`: the inputs that it learns from."""

    @classmethod
    def train(cls, settings: Any, training: Training, directory: Path) -> None:
        """Write the system's files, which hold no code, into `directory`."""

    def __init__(self, settings: Any, domain: Domain, directory: Path, device: str) -> None: ...

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        """The thresholds and scales that do best on one input of the validation set."""

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        """One reading for each utterance, which does not depend on the others."""
