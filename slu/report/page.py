"""report.html: one file, with its data, style and script inside."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from slu.corpora.datadir import DataDir
from slu.domain.items import Item
from slu.domain.locate import locate
from slu.domain.meaning import Meaning
from slu.domain.text import join, tokens
from slu.files import read_json
from slu.graph.settings import TRANSCRIPT
from slu.graph.store import read_graphs
from slu.graph.wordgraph import WordGraph
from slu.report.causes import CAUSES, causes
from slu.report.markdown import TITLES
from slu.report.results import Results, Row, read_details
from slu.scoring.semantic import Counts, count, pair_groups, scores, total

_PATHS_SEARCHED = 50
_PATHS_SHOWN = 5
_BEAM_SHOWN = 4.0
_MOST_ARCS_SHOWN = 300


def _drawing(graph: WordGraph) -> list[Any]:
    """Return the likeliest sentences, and the likelier arcs with their posteriors."""
    if graph.is_linear:
        return [[[join(graph.best()), 1]]]
    sentences = [[join(path), round(share, 2)] for path, share in graph.nbest(_PATHS_SHOWN)]
    pruned = graph.pruned(_BEAM_SHOWN)
    arcs = [
        [*arc[:3], round(p, 2)] for arc, p in zip(pruned, pruned.posteriors().tolist(), strict=True)
    ]
    return [sentences, arcs] if len(arcs) <= _MOST_ARCS_SHOWN else [sentences]


def _precision_recall(found: list[tuple[float, bool]], expected: int) -> Iterator[list[float]]:
    for threshold in range(0, 100, 2):
        if kept := [right for confidence, right in found if confidence >= threshold / 100]:
            figures = scores(Counts(sum(kept), len(kept), expected))
            yield [round(figures["recall"], 2), round(figures["precision"], 2), threshold / 100]


# An item, with the number of its group if it has one.
type _Entry = tuple[Item, int | None]


def _entries(written: list[dict[str, Any]]) -> dict[_Entry, float]:
    return {
        (Item(row["act"], row["slot"], row["value"]), row.get("group")): row["confidence"]
        for row in written
    }


def _renumbered(found: dict[_Entry, float], expected: Meaning) -> dict[_Entry, float]:
    """Give each group the number of the reference's group that it is scored against."""
    groups = Meaning.of(found).groups
    paired = {column: row for row, column in pair_groups(expected.groups, groups)}
    return {(item, paired.get(-1 if n is None else n, n)): p for (item, n), p in found.items()}


def _by_group(entries: Iterable[_Entry], group: int | None) -> list[Item]:
    return [item for item, number in entries if number == group]


class _Page:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.items: dict[_Entry, int] = {}

    def number(self, entry: _Entry) -> int:
        return self.items.setdefault(entry, len(self.items))

    def is_recognised(self, graph: Callable[[], WordGraph], reference: str, item: Item) -> bool:
        """Tell whether a hypothesis spells the value, if the transcript does."""
        ontology = self.results.ontology
        if reference and locate([item], tokens(reference, ontology.language), ontology).absent:
            return True
        return any(
            not locate([item], path, ontology).absent for path, _ in graph().nbest(_PATHS_SEARCHED)
        )

    def decode(self, row: Row, data: DataDir, graphs: dict[str, WordGraph]) -> dict[str, Any]:
        """Return the first seed's answers, and what is wrong with them."""
        details = read_details(Path(row.seeds[0].decode.directory))
        answers, reasons, graded = [], [], []
        by_label: dict[Item, list[Counts]] = defaultdict(list)
        for key, meaning in data.meanings.items():
            given, rejected = (
                _entries(details.get(key, {}).get(name, [])) for name in ("items", "rejected")
            )
            expected, found = meaning.pairs(), _renumbered(given, meaning)
            answers.append(
                [x for entry, p in found.items() for x in (self.number(entry), round(100 * p))]
            )
            recognised = partial(
                self.is_recognised, partial(graphs.__getitem__, key), data.text.get(key, "")
            )
            graded += [(p, entry in expected) for entry, p in (rejected | found).items()]
            near, wrong = [item for item, _ in rejected], list[str]()
            for group in dict.fromkeys(number for _, number in [*expected, *found]):
                sets = _by_group(expected, group), _by_group(found, group)
                wrong += causes(*sets, near, recognised if graphs else lambda _: True)
                for label in {item.label for items in sets for item in items}:
                    ours = ([item for item in items if item.label == label] for items in sets)
                    by_label[label].append(count(*ours))
            reasons.append([CAUSES.index(cause) for cause in wrong])
        totals = {label: total(each) for label, each in by_label.items()}
        tally = Counter(reason for each in reasons for reason in each)
        return {
            "answers": answers,
            "reasons": reasons,
            "causes": [tally[number] for number in range(len(CAUSES))],
            "curve": list(_precision_recall(graded, int(total(row.seeds[0].items).expected))),
            "trade_offs": row.seeds[0].trade_offs,
            "confused": row.seeds[0].confused,
            "slots": [
                [
                    str(label),
                    counts.expected,
                    *(round(scores(counts)[n], 1) for n in ("precision", "recall", "f1")),
                ]
                for label, counts in sorted(
                    totals.items(), key=lambda pair: (-pair[1].expected, str(pair[0]))
                )
            ],
        }

    def of_set(self, name: str) -> dict[str, Any]:
        data, report = self.results.data[name], self.results.report
        rows = [row for row in self.results.rows if row.set == name]
        rows.sort(key=lambda row: row.input == TRANSCRIPT)
        folders = {each.input: Path(each.directory) for each in report.graphs if each.set == name}
        decodes, drawings = [], {}
        for source in dict.fromkeys(row.input for row in rows):
            graphs = dict(read_graphs(folders[source])) if source in folders else {}
            drawings[source] = [_drawing(graphs[key]) for key in data.semantic if graphs]
            for row in (row for row in rows if row.input == source):
                figures = {
                    m: [row.means[m], *row.intervals.get(m, ())] for m in TITLES if m in row.means
                }
                names = {
                    "system": row.system,
                    "input": source,
                    "packed": (row.system, source) == self.results.packed,
                }
                decodes.append(names | {"figures": figures} | self.decode(row, data, graphs))
        utterances = [
            [key, data.text.get(key), list(map(self.number, meaning.pairs()))]
            for key, meaning in data.meanings.items()
        ]
        return {"utterances": utterances, "hypotheses": drawings, "decodes": decodes}


def page(results: Results) -> str:
    builder, report = _Page(results), results.report
    sets = {name: builder.of_set(name) for name in sorted({row.set for row in results.rows})}
    data = {
        "title": results.settings.title,
        "note": results.settings.note,
        "command": results.settings.command,
        "titles": TITLES,
        "causes": CAUSES,
        "sets": sets,
        "items": [f"{item}" if n is None else f"{n + 1}: {item}" for item, n in builder.items],
        "curves": {
            name: read_json(path) for name, path in report.curves.items() if Path(path).exists()
        },
    }
    # With every < escaped, no text can end the script element that holds it.
    written = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")
    template, script = (
        files("slu.report").joinpath(name).read_text("utf-8") for name in ("page.html", "page.js")
    )
    return template.replace("/*SCRIPT*/", script).replace("/*DATA*/", written)
