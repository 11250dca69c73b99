"""A trained system, ready to parse. The recipe's decoding goes through it too."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched
from pathlib import Path
from typing import Any

from slu.corpora.utterances import Utterance
from slu.domain.elimination import Domain
from slu.domain.items import parse_items
from slu.domain.ontology import Ontology
from slu.domain.reading import Reading
from slu.domain.text import MAX_TOKENS
from slu.errors import InputError, suggest
from slu.experiment.description import Description
from slu.experiment.systems import KINDS
from slu.files import PathLike
from slu.graph.combine import combine
from slu.graph.sources import Evidence
from slu.graph.wordgraph import WordGraph
from slu.kaldi.nbest import Hypothesis

log = logging.getLogger(__name__)

type Heard = str | Sequence[str | tuple[str, float | None]] | WordGraph

BATCH = 1000


def _evidence(heard: Heard) -> Evidence:
    if isinstance(heard, WordGraph):
        return heard
    hypotheses = [heard] if isinstance(heard, str) else heard
    return [Hypothesis(each) if isinstance(each, str) else Hypothesis(*each) for each in hypotheses]


class Model:
    def __init__(self, directory: PathLike, device: str = "cpu") -> None:
        self.directory = Path(directory)
        self.description = Description.read(self.directory)
        self.domain = Domain(Ontology.load(self.directory / "lang"))
        self.input = next(iter(self.description.inputs))
        settings = self.description.typed_settings()
        self.system = KINDS[self.description.kind].load()(
            settings, self.domain, self.directory, device
        )

    def parse(self, heard: Heard | Mapping[str, Heard], context: str = "") -> dict[str, Any]:
        """The text and items of one utterance.

        `heard` is a sentence, an n-best list of sentences or of (sentence, log score) pairs, a
        word graph, or a mapping from recognisers' names to any of those. `context` is the
        system's previous turn, such as `request(food)`.
        """
        answer = next(self.parse_many([heard], context))
        if "error" in answer:
            raise InputError(answer["error"])
        return answer

    def parse_many(
        self, each: Iterable[Heard | Mapping[str, Heard]], context: str = ""
    ) -> Iterator[dict[str, Any]]:
        """As `parse`, in batches. An utterance that is past a limit gives an `error` and no items."""
        utterances = (
            self.utterance(heard, context, f"utterance {n}") for n, heard in enumerate(each, 1)
        )
        for _, reading in self.decode(utterances, self.input):
            yield reading.to_json() | {k: v for k, v in reading.extra.items() if k == "error"}

    def utterance(
        self, heard: Heard | Mapping[str, Heard], context: str = "", key: str = ""
    ) -> Utterance:
        settings = self.description.inputs[self.input].settings
        sources = heard if isinstance(heard, Mapping) else {settings.sources[0]: heard}
        evidence = {name: _evidence(each) for name, each in sources.items()}
        tops = (
            each[0].text for each in evidence.values() if not isinstance(each, WordGraph) and each
        )
        graph = combine(evidence, settings, self.domain.pronouncer)
        return Utterance(key, graph, next(tops, ""), parse_items(context))

    def decode(
        self, utterances: Iterable[Utterance], input_name: str
    ) -> Iterator[tuple[str, Reading]]:
        """Each key with its reading. A bad utterance is reported, and counts as empty."""
        if input_name not in self.description.inputs:
            known = suggest(input_name, self.description.inputs)
            raise InputError(f"the model was not tuned for the input '{input_name}'. {known}")
        parameters = self.description.inputs[input_name].parameters
        for batch in batched(utterances, BATCH):
            yield from zip(
                (each.key for each in batch), self._understand(batch, parameters), strict=True
            )

    def _understand(
        self, batch: Sequence[Utterance], parameters: dict[str, float]
    ) -> list[Reading]:
        try:
            if not all(utterance.fits() for utterance in batch):
                raise InputError(f"it is longer than the limit of {MAX_TOKENS} tokens. Split it.")
            return self.system.understand(batch, parameters)
        except InputError as error:
            if len(batch) == 1:
                log.warning("%s counts as empty: %s", batch[0].key, error)
                return [Reading(batch[0].text, extra={"error": str(error)})]
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return [reading for half in halves for reading in self._understand(half, parameters)]
