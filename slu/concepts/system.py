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
from slu.scoring.tuning import coordinate_ascent
from slu.scoring.unlisted import CAUTIOUS_DISTANCE, DISTANCES, unlisted_penalty

if TYPE_CHECKING:
    from slu.corpora.utterances import Training

_MOST_TUNED_ON = 2000
_DISTANCE = "distance"

_joined = lru_cache(maxsize=1 << 14)(join)


class Placed(NamedTuple):
    """A segment with the characters of its core, and the item that it gives."""

    segment: Segment
    start: int
    end: int
    item: Item | None
    is_widened: bool


class Decoded(NamedTuple):
    """The best path as text, its segments, and every likely item, the likeliest first.

    `unknown` are the likely slots whose words give no value.
    """

    text: str
    segments: list[Placed]
    scored_items: list[ScoredItem]
    unknown: list[ScoredItem]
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
        self.converter = FrameConverter(domain)
        self._decoder = lru_cache(maxsize=2)(lambda scales: Decoder(self.model, scales))

    def decoder(self, parameters: Parameters) -> Decoder:
        scales = {name: value for name, value in parameters.items() if name != _DISTANCE}
        return self._decoder(msgspec.structs.replace(self.settings.scales, **scales))

    def prepare(self, utterance: Utterance, typed: bool = False) -> Prepared:
        """Lay an utterance out. With `typed`, a typed slot takes any phrase of its grammar."""
        context = utterance.context if self.settings.context else ()
        return self.model.prepare(utterance.graph, context, utterance.now if typed else None)

    def _place(
        self, utterance: Utterance, analysis: Analysis, distance: float
    ) -> tuple[str, list[Placed]]:
        words = [word for segment in analysis.segments for word in segment.words]
        text, units = utterance.written(words, self.domain.language)
        cores, at = [], 0
        for segment in analysis.segments:
            first = at + len(segment.before)
            cores.append(Span(first, first + len(segment.core), segment.concept))
            at += len(segment.words)
        valued = (core for core in cores if core.label.value == CLASS)
        whole = self.converter.instantiator.whole_spans(valued, tuple(words), utterance.now)
        placed = []
        for segment, core in zip(analysis.segments, cores, strict=True):
            holders = (w for w in whole if w.label == core.label and w.start <= core.start < w.end)
            span = next(holders, core)
            start, end = units[span.start].start, units[span.end - 1].end
            value = segment.value if span == core else None
            item = self.converter.item(core.label, value, text[start:end], utterance.now, distance)
            placed.append(Placed(segment, start, end, item, span != core))
        return text, placed

    def analyse(
        self,
        utterance: Utterance,
        prepared: Prepared,
        decoder: Decoder,
        distance: float | None = None,
    ) -> Decoded:
        """Decode a graph. `distance` takes the place of the setting `error_elimination`."""
        distance = self.settings.error_elimination if distance is None else distance
        best = decoder.best_paths(prepared)[0]
        text, placed = self._place(utterance, best, distance)
        written = {
            (segment.concept, segment.core if segment.concept.value == CLASS else ()): text[i:j]
            for segment, i, j, *_ in placed
        }
        widened = {(each.segment.concept, each.segment.core) for each in placed if each.is_widened}
        candidates = (
            (
                each._replace(value=None) if (each.concept, each.words) in widened else each,
                written.get((each.concept, each.words)) or _joined(each.words),
            )
            for each in decoder.candidates(prepared, best)
        )
        scored_items, unknown = self.converter.scored_items(candidates, utterance.now, distance)
        return Decoded(text, placed, scored_items, unknown, best.score)

    def _decide(self, decoded: Decoded) -> list[ScoredItem]:
        if self.settings.decision == "posterior":
            return accept(decoded.scored_items, self.settings.threshold)
        known = {scored.item: scored for scored in decoded.scored_items}
        return [
            known.get(item) or ScoredItem(item, decoded.text[start:end], 0.0)
            for _, start, end, item, _ in decoded.segments
            if item
        ]

    def tune(
        self, utterances: Sequence[Utterance], references: Sequence[Sequence[Item]]
    ) -> Parameters:
        if not self.settings.tune:
            return {}
        stride = 1 + len(utterances) // _MOST_TUNED_ON
        prepared = [
            (utterance, self.prepare(utterance, typed=True)) for utterance in utterances[::stride]
        ]
        references = references[::stride]

        def errors(scales: Scales) -> float:
            decoder = Decoder(self.model, scales)
            found = (self.analyse(*pair, decoder) for pair in prepared)
            if self.settings.decision == "posterior":
                return brier_score((each.scored_items for each in found), references)
            decided = ([scored.item for scored in self._decide(each)] for each in found)
            return len(references) * (1 - quality(references, decided) / 100)

        scales = tune_scales(errors, self.settings.scales)
        decoder, most = Decoder(self.model, scales), self.settings.error_elimination
        penalty = unlisted_penalty(self.domain, references if most else [])

        def objective(parameters: Parameters) -> float:
            found = (self.analyse(*pair, decoder, parameters[_DISTANCE]) for pair in prepared)
            decided = ([scored.item for scored in self._decide(each)] for each in found)
            return quality(references, decided) - penalty(parameters[_DISTANCE])

        grid = {_DISTANCE: [*(each for each in DISTANCES if 0 < each < most), most]}
        start = {_DISTANCE: min(CAUTIOUS_DISTANCE, most)}
        return msgspec.structs.asdict(scales) | coordinate_ascent(objective, start, grid)

    def _readings(
        self, utterance: Utterance, prepared: Prepared, decoder: Decoder, distance: float
    ) -> Iterator[dict[str, Any]]:
        """Yield the best paths that give different frames."""
        seen: set[str] = set()
        # Paths differ in their concepts, and several of those can give one frame.
        for analysis in decoder.best_paths(prepared, 4 * self.settings.readings):
            text, placed = self._place(utterance, analysis, distance)
            items = format_items(
                self.domain.ontology.order(each.item for each in placed if each.item)
            )
            if items not in seen and len(seen) < self.settings.readings:
                seen.add(items)
                yield {"text": text, "items": items, "score": round(analysis.score, 4)}

    def understand(self, utterances: Sequence[Utterance], parameters: Parameters) -> list[Parse]:
        decoder = self.decoder(parameters)
        distance = parameters.get(_DISTANCE, self.settings.error_elimination)
        return [self._read(utterance, decoder, distance) for utterance in utterances]

    def _read(self, utterance: Utterance, decoder: Decoder, distance: float) -> Parse:
        prepared = self.prepare(utterance, typed=True)
        decoded = self.analyse(utterance, prepared, decoder, distance)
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
            extra["readings"] = list(self._readings(utterance, prepared, decoder, distance))
        spans = dict.fromkeys(
            Span(start, end, segment.concept.label)
            for segment, start, end, *_ in decoded.segments
            if segment.concept.value == CLASS
        )
        frame = self.domain.frame(self._decide(decoded))
        kept = {scored.item for scored in frame}
        close = [
            f for f in decoded.scored_items if f.confidence >= LEAST_REJECTED and f.item not in kept
        ]
        on_path = {
            (each.segment.concept.label, decoded.text[each.start : each.end])
            for each in decoded.segments
        }
        read = {scored.heard for scored in frame}
        unknown = [
            each for each in decoded.unknown if each[:2] in on_path and each.heard not in read
        ]
        return Parse(decoded.text, frame, list(spans), extra, self.domain.frame(close), unknown)
