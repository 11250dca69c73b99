"""Taggers that share their labels, applied to the likeliest paths of word graphs."""

import pathlib
import shutil
from collections.abc import Sequence
from itertools import count, takewhile
from typing import NamedTuple

from slu.domain.elimination import Domain
from slu.graph.utterance import Utterance
from slu.tagging.features import Sentence
from slu.tagging.prediction import Prediction, Predictor, predict


class Path(NamedTuple):
    """A path with its share of the utterance's probability. An empty one has no prediction."""

    tokens: tuple[str, ...]
    probability: float
    prediction: Prediction | None


def copy_networks(parts: Sequence[pathlib.Path], directory: pathlib.Path) -> None:
    """Copy the networks that `slu train-tagger` made into a system's directory."""
    leave = shutil.ignore_patterns(".*", "*.log", "checkpoint.pt", "curve.json", "tensorboard")
    for number, part in enumerate(parts, 1):
        shutil.copytree(part, directory / f"network{number}", ignore=leave, dirs_exist_ok=True)


def load_networks(directory: pathlib.Path, domain: Domain, device: str) -> list[Predictor]:
    later = takewhile(pathlib.Path.is_dir, (directory / f"network{n}" for n in count(2)))
    return [Predictor.load(each, domain, device) for each in (directory / "network1", *later)]


def in_domain(paths: Sequence[Path]) -> float:
    """Return the probability that an utterance is of the domain. No words are no sign against."""
    return sum(p.probability * (p.prediction.in_domain if p.prediction else 1) for p in paths)


class Ensemble:
    def __init__(self, members: Sequence[Predictor]) -> None:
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
