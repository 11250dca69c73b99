"""The `concepts` system."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from slu.concepts.counts import Counts
from slu.concepts.decoder import Analysis, Decoder
from slu.concepts.frames import FrameConverter, accept
from slu.concepts.model import ConceptModel, Prepared
from slu.concepts.segments import CLASS, FILLER, Segment, concept_name
from slu.concepts.settings import ConceptSettings, Scales
from slu.concepts.tuning import brier_score, tune_scales
from slu.domain.elimination import Domain
from slu.domain.items import Item, format_items
from slu.domain.parse import LEAST_REJECTED, Parameters, Parse, ScoredItem
from slu.domain.tags import Span
from slu.domain.text import join
from slu.graph.utterance import Utterance
from slu.scoring.semantic import quality

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

_MOST_TUNED_ON = 2000

_joined = lru_cache(maxsize=1 << 14)(join)


class Placed(NamedTuple):
    """A segment with the characters of its core, and the item that it gives."""

    segment: Segment
    start: int
    end: int
    item: Item | None


class Decoded(NamedTuple):
    """The best path as text, its segments, and every likely item, the likeliest first."""

    text: str
    segments: list[Placed]
    scored_items: list[ScoredItem]
    score: float


class ConceptSystem:
    @classmethod
    def train(cls, settings: ConceptSettings, training: "Training", directory: Path) -> None:
        from slu.concepts.training import train

        train(settings, training, directory)

    def __init__(
        self, settings: ConceptSettings, domain: Domain, source: Path | Counts, device: str = "cpu"
    ) -> None:
        counts = source if isinstance(source, Counts) else Counts.load(source)
        self.settings, self.domain, self.model = settings, domain, ConceptModel(counts, domain)
        self.converter = FrameConverter(domain, settings.error_elimination)
        self._decoder = lru_cache(maxsize=2)(lambda scales: Decoder(self.model, scales))

    def decoder(self, parameters: Parameters) -> Decoder:
        return self._decoder(msgspec.structs.replace(self.settings.scales, **parameters))

    def prepare(self, utterance: Utterance) -> Prepared:
        return self.model.prepare(
            utterance.graph, utterance.context if self.settings.context else ()
        )

    def _place(self, utterance: Utterance, analysis: Analysis) -> tuple[str, list[Placed]]:
        words = [word for segment in analysis.segments for word in segment.words]
        text, units = utterance.written(words, self.domain.language)
        placed, at = [], 0
        for segment in analysis.segments:
            first = at + len(segment.before)
            start, end = units[first].start, units[first + len(segment.core) - 1].end
            item = self.converter.item(segment.concept, segment.value, text[start:end])
            placed.append(Placed(segment, start, end, item))
            at += len(segment.words)
        return text, placed

    def analyse(self, utterance: Utterance, prepared: Prepared, decoder: Decoder) -> Decoded:
        best = decoder.best_paths(prepared)[0]
        text, placed = self._place(utterance, best)
        written = {
            (segment.concept, segment.core if segment.concept.value == CLASS else ()): text[i:j]
            for segment, i, j, _ in placed
        }
        scored_items = self.converter.scored_items(
            (each, written.get((each.concept, each.words)) or _joined(each.words))
            for each in decoder.candidates(prepared, best)
        )
        return Decoded(text, placed, scored_items, best.score)

    def _decide(self, decoded: Decoded) -> list[ScoredItem]:
        if self.settings.decision == "posterior":
            return accept(decoded.scored_items, self.settings.threshold)
        known = {scored.item: scored for scored in decoded.scored_items}
        return [
            known.get(item) or ScoredItem(item, decoded.text[start:end], 0.0)
            for _, start, end, item in decoded.segments
            if item
        ]

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        if not self.settings.tune:
            return {}
        stride = 1 + len(utterances) // _MOST_TUNED_ON
        prepared = [(utterance, self.prepare(utterance)) for utterance in utterances[::stride]]
        references = references[::stride]

        def errors(scales: Scales) -> float:
            decoder = Decoder(self.model, scales)
            found = (self.analyse(*pair, decoder) for pair in prepared)
            if self.settings.decision == "posterior":
                return brier_score((each.scored_items for each in found), references)
            decided = ([scored.item for scored in self._decide(each)] for each in found)
            return len(references) * (1 - quality(references, decided) / 100)

        return msgspec.structs.asdict(tune_scales(errors, self.settings.scales))

    def _readings(
        self, utterance: Utterance, prepared: Prepared, decoder: Decoder
    ) -> Iterator[dict[str, Any]]:
        """Yield the best paths that give different frames."""
        seen: set[str] = set()
        # Paths differ in their concepts, and several of those can give one frame.
        for analysis in decoder.best_paths(prepared, 4 * self.settings.readings):
            text, placed = self._place(utterance, analysis)
            items = format_items(
                self.domain.ontology.order(each.item for each in placed if each.item)
            )
            if items not in seen and len(seen) < self.settings.readings:
                seen.add(items)
                yield {"text": text, "items": items, "score": round(analysis.score, 4)}

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        decoder = self.decoder(parameters)
        return [self._read(utterance, decoder) for utterance in utterances]

    def _read(self, utterance: Utterance, decoder: Decoder) -> Parse:
        prepared = self.prepare(utterance)
        decoded = self.analyse(utterance, prepared, decoder)
        segments, tagged = [each.segment for each in decoded.segments], self.model.tagged
        labels = [segment.concept.label for segment in segments if segment.concept != FILLER]
        extra = {
            "score": round(decoded.score, 4),
            "segments": [
                [_joined(segment.words), concept_name(segment.concept)] for segment in segments
            ],
            "concepts": [
                concept_name(label) for label in labels if tagged is None or label in tagged
            ],
        }
        if self.settings.readings > 1:
            extra["readings"] = list(self._readings(utterance, prepared, decoder))
        spans = [
            Span(start, end, segment.concept.label)
            for segment, start, end, _ in decoded.segments
            if segment.concept.value == CLASS
        ]
        frame = self.domain.frame(self._decide(decoded))
        kept = {scored.item for scored in frame}
        close = [
            f for f in decoded.scored_items if f.confidence >= LEAST_REJECTED and f.item not in kept
        ]
        return Parse(decoded.text, frame, spans, extra, self.domain.frame(close))
