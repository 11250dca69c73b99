"""Scoring every decode and every input of a run."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from slu.corpora.datadir import DataDir
from slu.domain.items import Item, format_items, parse_item
from slu.domain.locate import is_spoken
from slu.domain.meaning import Meaning, read_meanings
from slu.domain.ontology import Ontology
from slu.domain.tags import Span, in_units, tagged_units
from slu.domain.text import join, tokens
from slu.files import read_lines
from slu.graph.settings import TRANSCRIPT
from slu.graph.store import read_graphs
from slu.report.rejection import TradeOff, confused_intents, intents, trade_offs
from slu.report.settings import Decode, Graphs, Report
from slu.scoring.bootstrap import interval, resample
from slu.scoring.calibration import calibration_error
from slu.scoring.edits import count_edits
from slu.scoring.partial import count_partly
from slu.scoring.semantic import Counts, count_matches, count_meanings, count_missing, scores, total


def read_details(directory: Path) -> dict[str, dict[str, Any]]:
    """Read a decode's details. A user's own decoder may have written only `semantic`."""
    path = directory / "details.jsonl"
    rows = (json.loads(line) for _, line in (read_lines(path) if path.exists() else ()))
    return {row["key"]: row for row in rows}


@dataclass
class Scored:
    """One decode's counts for each utterance, under each measure that the reference allows."""

    decode: Decode
    items: list[Counts]
    # Further figures: the counts behind each, and its name among their scores.
    further: dict[str, tuple[list[Counts], str]] = field(default_factory=dict)
    others: dict[str, float] = field(default_factory=dict)
    trade_offs: list[TradeOff] = field(default_factory=list)
    confused: list[tuple[str, str, int]] = field(default_factory=list)

    def measures(self) -> Iterator[tuple[str, list[Counts], str]]:
        """Yield each figure's name, the counts behind it, and its name among their scores."""
        for name in ("precision", "recall", "f1", "accuracy", "fser"):
            yield name, self.items, name
        yield from ((name, *each) for name, each in self.further.items())

    @cached_property
    def figures(self) -> dict[str, float]:
        found = {name: scores(total(counts))[key] for name, counts, key in self.measures()}
        return found | self.others


def _span_counts(data: DataDir, details: Mapping[str, Any], ontology: Ontology) -> Iterator[Counts]:
    """Count the spans of values as conlleval does, on the units that the reference tags."""
    for key, tags in data.table("tags").items():
        units = tagged_units(data.text[key], len(tags.split()))
        valued = {item.label for item in data.semantic[key] if is_spoken(item, ontology)}
        expected = [span for span in data.spans[key] if span.label in valued]
        written = details.get(key, {}).get("spans", [])
        found = [Span(start, end, parse_item(label)) for start, end, label in written]
        yield count_matches(in_units(expected, units), in_units(found, units))


def _further(
    pairs: Sequence[tuple[Meaning, Meaning]], items: list[Counts], ontology: Ontology
) -> Iterator[tuple[str, list[Counts], str]]:
    """Yield the figures that only some references call for. Some count only some utterances."""

    def among(counts: Iterable[Counts], chosen: list[bool]) -> list[Counts]:
        return [each if holds else Counts() for each, holds in zip(counts, chosen, strict=True)]

    inside = [bool(expected.items) for expected, _ in pairs]
    if any(intents(expected).items for expected, _ in pairs):
        counts = [count_meanings(*map(intents, pair)) for pair in pairs]
        yield "intent_accuracy", counts, "accuracy"
        if not all(inside):
            yield "inside_intent_accuracy", among(counts, inside), "accuracy"
    if not all(inside):
        answered = (Counts(wholly_right=bool(got.items), utterances=1) for _, got in pairs)
        yield "outside_accepted", among(answered, [not each for each in inside]), "accuracy"
    if any(slot.open for slot in ontology.slots.values()):
        partly = (count_partly(expected.items, got.items) for expected, got in pairs)
        yield "slu_f1", among(partly, inside), "f1"
    if any(several := [len(expected.groups) > 1 for expected, _ in pairs]):
        yield "groups_accuracy", among(items, several), "accuracy"


def _calibration(scored: Scored, data: DataDir, details: Mapping[str, Any]) -> dict[str, float]:
    stated = [(row, data.semantic[key]) for key, each in details.items() for row in each["items"]]
    right = [Item(row["act"], row["slot"], row["value"]) in items for row, items in stated]
    errors = {"calibration_error": calibration_error([r["confidence"] for r, _ in stated], right)}
    wholes = [
        (details[key]["confidence"], counts.wholly_right)
        for key, counts in zip(data.meanings, scored.items, strict=True)
        if "confidence" in details.get(key, {})
    ]
    if wholes:
        errors["whole_calibration_error"] = calibration_error(*zip(*wholes, strict=True))
    return {name: 100 * error for name, error in errors.items()}


def score_decode(decode: Decode, data: DataDir, ontology: Ontology) -> Scored:
    directory = Path(decode.directory)
    found, details = read_meanings(directory / "semantic"), read_details(directory)
    count_missing(data.meanings, found)
    pairs = [(each, found.get(key, Meaning())) for key, each in data.meanings.items()]
    scored = Scored(decode, [count_meanings(*pair) for pair in pairs])
    scored.further = {name: (c, key) for name, c, key in _further(pairs, scored.items, ontology)}
    scored.others |= _calibration(scored, data, details) if details else {}
    scored.trade_offs = list(trade_offs(data.meanings, found, details))
    scored.confused = confused_intents(data.meanings, found)
    if data.spans:
        if decode.input == TRANSCRIPT:
            scored.further["span_f1"] = list(_span_counts(data, details, ontology)), "f1"
        if any("concepts" in row for row in details.values()):
            scored.others["concept_error_rate"] = count_edits(
                ([str(span.label) for span in spans], details.get(key, {}).get("concepts", []))
                for key, spans in data.spans.items()
            ).rate
    return scored


@dataclass
class Row:
    """The seeds of one system, input and set."""

    system: str
    input: str
    set: str
    seeds: list[Scored]

    @cached_property
    def means(self) -> dict[str, float]:
        return {name: fmean(self.values(name)) for name in self.seeds[0].figures}

    def values(self, name: str) -> list[float]:
        return [seed.figures[name] for seed in self.seeds]

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        samples: dict[int, Any] = {}
        found = {}
        for same in zip(*(seed.measures() for seed in self.seeds), strict=True):
            name, first, key = same[0]
            if id(first) not in samples:
                samples[id(first)] = resample([counts for _, counts, _ in same])
            found[name] = interval(samples[id(first)][key])
        return found


class Recognition(NamedTuple):
    """The error rate of an input's best paths, and of the paths nearest to the transcripts."""

    input: str
    set: str
    rate: float
    oracle: float
    character_rate: float


def score_graphs(graphs: Graphs, data: DataDir, language: str) -> Recognition:
    pairs, fewest = [], 0
    for key, graph in read_graphs(Path(graphs.directory)):
        if key in data.transcripts:
            reference = tokens(data.transcripts[key], language)
            pairs.append((reference, graph.nbest(1)[0][0]))
            fewest += graph.oracle_errors(reference)
    edits = count_edits(pairs)
    letters = count_edits((join(reference), join(best)) for reference, best in pairs)
    oracle = 100 * fewest / max(1, edits.tokens)
    return Recognition(graphs.input, graphs.set, edits.rate, oracle, letters.rate)


class Results:
    def __init__(self, report: Report) -> None:
        self.report, self.settings = report, report.settings
        self.ontology = Ontology.load(Path(report.lang))
        self.data = {name: DataDir(Path(path)) for name, path in report.data.items()}
        for data in self.data.values():
            data.meanings = data.resolved(self.ontology)
        groups = defaultdict(list)
        for decode in (each for each in report.decodes if self.data[each.set].semantic):
            scored = score_decode(decode, self.data[decode.set], self.ontology)
            groups[decode.system, decode.input, decode.set].append(scored)
        self.rows = [Row(*key, seeds) for key, seeds in groups.items()]
        language = self.ontology.language
        self.recognition = [
            score_graphs(graphs, data, language)
            for graphs in report.graphs
            if (data := self.data[graphs.set]).transcripts
        ]

    def by_context(self, row: Row) -> dict[str, tuple[int, float]]:
        """Return the number of utterances after each turn of the system, and their accuracy."""
        data, right = self.data[row.set], defaultdict[str, list[Counts]](list)
        for number, key in enumerate(data.semantic):
            turn = format_items(data.context.get(key, ()))
            right[turn] += [seed.items[number] for seed in row.seeds]
        return {
            turn: (len(counts) // len(row.seeds), scores(total(counts))["accuracy"])
            for turn, counts in sorted(right.items())
        }

    @cached_property
    def packed(self) -> tuple[str, str] | None:
        """The system and input that do best on `valid`.

        Of equal systems the later wins: generated sentences are too easy to tell them apart, and
        recipes list the strongest last.
        """
        valid = [row for row in self.rows if row.set == "valid"]
        allowed = [row for row in valid if row.input in self.settings.packable] or valid
        order = [row.system for row in allowed]
        best = max(
            allowed,
            key=lambda row: (row.means["f1"] + row.means["accuracy"], order.index(row.system)),
            default=None,
        )
        return (best.system, best.input) if best else None

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {
                "system": row.system,
                "seed": seed.decode.seed,
                "input": row.input,
                "set": row.set,
                **{name: round(value, 4) for name, value in seed.figures.items()},
                "packed": (row.system, row.input) == self.packed,
            }
            for row in self.rows
            for seed in row.seeds
        ]
