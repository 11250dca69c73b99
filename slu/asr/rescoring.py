"""Rescoring an n-best list together with a given 1-best (Li 2019, section 3, "LM rescore")."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize
from scipy.special import softmax

from slu.asr.arpa import ArpaLm
from slu.asr.search import Scored
from slu.domain.text import normalise, tokens
from slu.files import read_json
from slu.schema import convert

ARPA, WEIGHTS = "lm.arpa", "weights.json"
FIRST_PASS = "first_pass"
# The pull towards the first pass's ranking, in errors for a squared unit of weight.
_PULL = 1.0


class SentenceScorer(Protocol):
    def score(self, texts: Sequence[str]) -> list[float]: ...


class Rescorer:
    def __init__(
        self, language: str, lm: Path | None, arpa: Path | None, device: str = "cpu"
    ) -> None:
        self._language = language
        self.weights = {FIRST_PASS: 1.0}
        self._models: dict[str, SentenceScorer] = {"arpa": ArpaLm(arpa)} if arpa else {}
        if lm:
            from slu.asr.lm import NeuralLm  # Only this needs ESPnet.

            self._models["lm"] = NeuralLm(lm, device)

    @classmethod
    def load(
        cls, directory: Path, language: str, device: str, lm: Path | None = None
    ) -> "Rescorer":
        """Load what `slu make-rescorer` wrote. `lm` replaces its neural model."""
        own, arpa = (
            path if path.exists() else None for path in (directory / "lm", directory / ARPA)
        )
        rescorer = cls(language, lm or own, arpa, device)
        rescorer.weights = convert(
            read_json(directory / WEIGHTS), dict[str, float], directory / WEIGHTS
        )
        return rescorer

    def rescore(self, found: Sequence[Scored], given: str | None = None) -> list[Scored]:
        rescored = (
            each._replace(
                score=sum(self.weights.get(n, 0) * part for n, part in each.parts.items())
            )
            for each in self.candidates(found, given)
        )
        return sorted(rescored, key=lambda each: -each.score)

    def candidates(self, found: Sequence[Scored], given: str | None = None) -> list[Scored]:
        """Return the distinct texts, each with its rescoring features as its `parts`.

        A given 1-best that the search did not find has no acoustic score. It takes those of the
        search's best, and the weight of `unheard` corrects for the advantage that this gives it.
        """
        rows: dict[str, dict[str, float]] = {}
        for each in found or [Scored("", 0.0, {})]:
            rows.setdefault(each.text, {**each.parts, FIRST_PASS: each.score})
        if given is not None:
            best = next(iter(rows.values()))
            given = normalise(given, self._language)
            rows.setdefault(given, best | {"unheard": 1.0})["given"] = 1.0
        for name, model in self._models.items():
            for row, score in zip(rows.values(), model.score(list(rows)), strict=True):
                row[name] = score
        return [
            Scored(text, row[FIRST_PASS], row | {"words": len(tokens(text))})
            for text, row in rows.items()
        ]

    def tune(self, examples: Sequence[tuple[Sequence[Scored], str]]) -> None:
        """Take the weights under which the candidates have the fewest expected errors."""
        names = sorted({name for found, _ in examples for each in found for name in each.parts})
        longest = max(len(found) for found, _ in examples)
        values = np.zeros((len(examples), longest, len(names)))
        errors, absent = np.zeros(values.shape[:2]), np.full(values.shape[:2], -np.inf)
        for row, (found, reference) in enumerate(examples):
            words = tokens(reference, self._language)
            for column, each in enumerate(found):
                values[row, column] = [each.parts.get(name, 0) for name in names]
                errors[row, column] = Levenshtein.distance(words, tokens(each.text))
                absent[row, column] = 0
        start = np.array([float(name == FIRST_PASS) for name in names])

        def risk(weights: np.ndarray) -> tuple[float, np.ndarray]:
            probabilities = softmax(values @ weights + absent, axis=1)
            expected = (probabilities * errors).sum(axis=1, keepdims=True)
            slope = np.einsum("uc,ucn->n", probabilities * (errors - expected), values)
            away = weights - start
            return expected.sum() + _PULL * away @ away, slope + 2 * _PULL * away

        # From a sure first pass the slope is flat, so the search also starts from no opinion.
        fits = (minimize(risk, at, jac=True, method="L-BFGS-B") for at in (start, 0 * start))
        best = min(fits, key=lambda fit: fit.fun).x
        self.weights = dict(zip(names, best.round(4).tolist(), strict=True))
