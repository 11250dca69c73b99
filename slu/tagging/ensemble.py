"""Taggers that share their labels, applied to the likeliest paths of word graphs."""

import pathlib
import shutil
from collections.abc import Sequence
from typing import NamedTuple

from slu.domain.elimination import Domain
from slu.graph.utterance import Utterance
from slu.tagging.features import Sentence
from slu.tagging.tagger import Prediction, Tagger, predict


class Path(NamedTuple):
    """A path with its share of the utterance's probability. An empty one has no prediction."""

    tokens: tuple[str, ...]
    probability: float
    prediction: Prediction | None


def copy_networks(parts: Sequence[pathlib.Path], directory: pathlib.Path) -> None:
    """Copy the networks that `slu train-tagger` made into a system's directory."""
    leave = shutil.ignore_patterns(".*", "*.log", "checkpoint.pt", "curve.json")
    for number, part in enumerate(parts, 1):
        shutil.copytree(part, directory / f"network{number}", ignore=leave, dirs_exist_ok=True)


def load_networks(directory: pathlib.Path, count: int, domain: Domain, device: str) -> list[Tagger]:
    return [Tagger.load(directory / f"network{n + 1}", domain, device) for n in range(count)]


class Ensemble:
    def __init__(self, members: Sequence[Tagger]) -> None:
        self.members, self.vocabulary = members, members[0].vocabulary

    def _identity(self, utterance: Utterance, tokens: tuple[str, ...]) -> object:
        """Return a key that equal inputs share, so that each is tagged only once."""
        recording = id(utterance) if self.vocabulary.acoustic_size else None
        return tokens, frozenset(item.label for item in utterance.context), recording

    def tag(self, utterances: Sequence[Utterance], paths: int, beam: int) -> list[list[Path]]:
        listed = [utterance.graph.nbest(paths) for utterance in utterances]
        sentences = {
            self._identity(utterance, tokens): Sentence(
                tokens, utterance.context, utterance.acoustic
            )
            for utterance, each in zip(utterances, listed, strict=True)
            for tokens, _ in each
            if tokens
        }
        predicted = predict(self.members, list(sentences.values()), beam)
        predictions = dict(zip(sentences, predicted, strict=True))
        found = []
        for utterance, each in zip(utterances, listed, strict=True):
            mass = sum(probability for _, probability in each)
            found.append(
                [Path(t, p / mass, predictions.get(self._identity(utterance, t))) for t, p in each]
            )
        return found
