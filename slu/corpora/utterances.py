"""The training data of a system, and the protocol that every kind of system follows."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from slu.corpora.datadir import DataDir
from slu.corpora.parts import Transcript, split
from slu.corpora.simulation import Simulator
from slu.domain import cache
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.parse import Parameters, Parse
from slu.domain.privacy import listed_words, shared, without_private_values
from slu.domain.quantities import FIXED_NOW
from slu.domain.text import tokens
from slu.graph.cutting import cut
from slu.graph.settings import SIMULATED, TRANSCRIPT
from slu.graph.store import read_graphs
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.kaldi.tables import read_parsed

# The kth network of a system is trained with the seed `k * SEED_STRIDE + seed`.
SEED_STRIDE = 1000
# The set of sentences from held-out templates and values. It has text alone.
PUT_BACK = "put back"
# How often errors are drawn for an utterance at most, and the most paths that any system reads.
_SIMULATIONS, _PATHS_LEARNT = 5, 30


def read_utterances(
    directory: Path,
    graph_dir: Path | None,
    encoder: Path | None,
    language: str,
    shard: Sequence[str] | None = None,
) -> Iterator[Utterance]:
    """Yield a set's word graphs, or else its text, in key order. `shard` is a run of keys."""
    keys = None if shard is None else set(shard)
    data = DataDir(directory, keys)
    vectors: Mapping[str, Any] = {}
    if encoder:
        from slu.kaldi.archives import read_vectors

        vectors = read_vectors(encoder / "feats.scp")
    if graph_dir is None:
        texts = data.text
        graphs: Iterator[tuple[str, WordGraph]] = (
            (key, WordGraph.from_tokens(tokens(text, language))) for key, text in texts.items()
        )
    else:
        texts = read_parsed(graph_dir / "text", str, keys)
        graphs = islice(read_graphs(graph_dir, shard[0] if shard else None), len(texts))
    for key, graph in graphs:
        context, now = data.context.get(key, ()), data.now.get(key, FIXED_NOW)
        yield Utterance(key, graph, texts.get(key, ""), context, vectors.get(key), now=now)


class Parted(NamedTuple):
    """A whole utterance, the tokens of its transcript where it is cut, and its parts."""

    whole: Utterance
    cuts: list[int]
    parts: list[tuple[Utterance, Transcript]]


@dataclass
class Workspace:
    """Where the stages before SLU training keep their outputs.

    `directories` gives those of `train`, `valid` and `lang` that are not under `data` by that name.
    """

    data: Path
    graphs: Path
    encoder: Path | None = None
    directories: Mapping[str, Path] = field(default_factory=dict)

    def directory(self, name: str) -> Path:
        return self.directories.get(name, self.data / name)

    def graph_dir(self, input_name: str, set_name: str) -> Path | None:
        is_text = input_name == TRANSCRIPT
        return None if is_text else self.graphs / input_name / self.directory(set_name).name

    def utterances(self, input_name: str, set_name: str, language: str) -> Iterator[Utterance]:
        directory = self.directory(set_name)
        encoder = self.encoder / directory.name if self.encoder else None
        return read_utterances(directory, self.graph_dir(input_name, set_name), encoder, language)


@dataclass
class Training:
    """The data that a system is built from. `parts` are earlier outputs, such as networks.

    `sets` are the sets to learn from. With a `limit`, `data` and `utterances` give only a sample
    of that size from them. Errors are simulated only where a closed list can undo them, unless
    `simulates_always`.
    """

    domain: Domain
    workspace: Workspace
    seed: int
    device: str = "cpu"
    parts: list[Path] = field(default_factory=list)
    sets: Sequence[str] = ("train",)
    limit: int = 0
    simulates_always: bool = False

    def restricted(self, sets: Sequence[str], limit: int) -> "Training":
        """Return the training that the settings `train_sets` and `train_limit` describe."""
        put_back = [PUT_BACK] if "train" in sets and PUT_BACK in self.workspace.directories else []
        return replace(self, sets=list(dict.fromkeys([*sets, *put_back])), limit=limit)

    def packable(self) -> "Training":
        """Return this training with the ontology that a model may hold."""
        ontology = without_private_values(
            self.domain.ontology, self._whole("train").semantic.values()
        )
        if ontology == self.domain.ontology:
            return self
        return replace(
            self, domain=Domain(ontology, self.workspace.directory("lang") / cache.FOLDER)
        )

    def _whole(self, set_name: str) -> DataDir:
        return DataDir(self.workspace.directory(set_name))

    @cached_property
    def _sample(self) -> set[str]:
        """The sampled keys. A seed's networks share them, and a larger sample holds a smaller."""
        keys = sorted({key for name in self.sets for key in self._whole(name).semantic})
        random.Random(self.seed % SEED_STRIDE).shuffle(keys)
        return set(keys[: self.limit])

    def _keys(self, set_name: str) -> set[str] | None:
        return self._sample if self.limit and set_name in self.sets else None

    def data(self, set_name: str = "train") -> DataDir:
        return DataDir(self.workspace.directory(set_name), self._keys(set_name))

    def utterances(self, input_name: str, set_name: str = "train") -> Iterator[Utterance]:
        if input_name == SIMULATED:
            return self._simulate(set_name)
        if set_name != PUT_BACK:
            every = self.workspace.utterances(input_name, set_name, self.domain.language)
        elif input_name == TRANSCRIPT or not self.simulates:
            every = self._put_back()
        else:
            return self._simulate(set_name)
        keys = self._keys(set_name)
        return (each for each in every if keys is None or each.key in keys)

    def parted(self, input_name: str, set_name: str = "train") -> Iterator[Parted]:
        """Yield each utterance with its labelled parts: one for each group, or else just one."""
        data, language = self.data(set_name), self.domain.language
        for whole in self.utterances(input_name, set_name):
            transcripts, cuts = split(data, whole.key, self.domain.ontology)
            reference = tokens(data.text[whole.key], language) if cuts else []
            parts = [part for part, _ in cut(whole, reference, cuts, language)] if cuts else [whole]
            yield Parted(whole, cuts, list(zip(parts, transcripts, strict=False)))

    @property
    def simulates(self) -> bool:
        return self.simulates_always or bool(self.domain.closed)

    def _put_back(self) -> Iterator[Utterance]:
        """With no audio, these get the training set's mean vector, as a parsed text does."""
        spoken = self.utterances(TRANSCRIPT) if self.workspace.encoder else ()
        vectors = [each.acoustic for each in spoken if each.acoustic is not None]
        mean = np.mean(vectors, axis=0) if vectors else None
        directory = self.workspace.directory(PUT_BACK)
        for each in read_utterances(directory, None, None, self.domain.language):
            yield replace(each, acoustic=mean)

    @cached_property
    def listed_words(self) -> set[str]:
        """The words of the ontology that a model may hold."""
        return listed_words(self.packable().domain.ontology)

    @cached_property
    def private_words(self) -> set[str]:
        """The unlisted words that a single utterance has, in its transcript or its values."""
        words = {
            key: [
                word
                for text in [data.text.get(key), *(i.value for i in data.semantic.get(key, ()))]
                for word in tokens(text or "", self.domain.language)
            ]
            for data in map(self._whole, dict.fromkeys(["train", *self.sets]))
            for key in data.speakers
        }
        every = set(chain.from_iterable(words.values()))
        return every - shared(words.items()) - self.listed_words

    @cached_property
    def simulator(self) -> Simulator:
        forms = (form for index, _ in self.domain.closed for form in index.forms)
        texts = chain(*(self.data(name).text.values() for name in self.sets), forms)
        # A private word that was put into a second utterance would count as shared.
        sentences = (
            [word for word in tokens(text, self.domain.language) if word not in self.private_words]
            for text in texts
        )
        return Simulator(sentences, self.domain)

    def _simulate(self, set_name: str) -> Iterator[Utterance]:
        semantic = self.data(set_name).semantic
        for each in self.utterances(TRANSCRIPT, set_name) if self.simulates else ():
            items, rng = semantic.get(each.key, ()), random.Random(each.key)
            drawn = (self.simulator.recognise(each, items, rng) for _ in range(_SIMULATIONS))
            yield next(filter(self._shares_no_private_pair, drawn), each)

    @cached_property
    def _private_pairs(self) -> dict[tuple[str, str], str]:
        """Each pair of words that one real utterance alone has, with the key of that one."""
        pairs = {
            key: list(pairwise(tokens(text, self.domain.language)))
            for data in map(self._whole, self.sets)
            for key, text in data.text.items()
            if key not in data.generated
        }
        common = shared(pairs.items())
        return {pair: key for key, each in pairs.items() for pair in each if pair not in common}

    def _shares_no_private_pair(self, utterance: Utterance) -> bool:
        """Errors that happen to make another utterance's pair would have it count as shared."""
        owners = self._private_pairs
        paths = utterance.graph.nbest(_PATHS_LEARNT) if owners else []
        pairs = (pair for path, _ in paths for pair in pairwise(path))
        return all(owners.get(pair, utterance.key) == utterance.key for pair in pairs)

    def folds(self, count: int) -> dict[str, int]:
        """Return each utterance's fold. A speaker stays in one, unless there are too few.

        What is put back leaves the others' folds as they were, so their networks can be reused.
        """
        found: dict[str, int] = {}
        own = [name for name in self.sets if name != PUT_BACK]
        for sets in (own, [name for name in self.sets if name == PUT_BACK]):
            speakers = {
                key: name for each in sets for key, name in self.data(each).speakers.items()
            }
            if len(set(speakers.values())) < 2 * count:
                speakers = {key: key for key in speakers}
            names = sorted(set(speakers.values()))
            random.Random(0).shuffle(names)
            fold = {name: number % count for number, name in enumerate(names)}
            found |= {key: fold[name] for key, name in speakers.items()}
        return found


class System(Protocol):
    """A kind of system.

    Its settings have a field `train_on`, which names the inputs that it learns from, and a method
    `unused`, which returns the keys that have no effect.
    """

    @classmethod
    def train(cls, settings: Any, training: Training, directory: Path) -> None:
        """Write the system's files, which hold no code, into `directory`."""

    def __init__(self, settings: Any, domain: Domain, directory: Path, device: str) -> None: ...

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        """Return the thresholds and scales that do best on one input of the validation set."""

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        """Return a parse of each utterance, which does not depend on the others."""
