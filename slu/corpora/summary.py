"""The summary of a prepared corpus: its sizes, labels and likely mistakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from slu.corpora.datadir import DataDir, list_sets
from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.pronunciation import Pronouncer
from slu.domain.quantities import FIXED_NOW
from slu.domain.text import tokens
from slu.values.labels import locate_labels

_EXAMPLES = 3
# Pronouncing a list takes about a second for each 10,000 values.
_MOST_TO_PRONOUNCE = 50_000


def _listing(title: str, found: list[str]) -> Iterator[str]:
    if found:
        yield f"{title}: {len(found)}, such as {' | '.join(found[:_EXAMPLES])}"


def _label_faults(data: DataDir, ontology: Ontology) -> Iterator[str]:
    known = {name: {*slot.values, *slot.unspoken} for name, slot in ontology.slots.items()}

    def is_unknown(item: Item) -> bool:
        if item.slot is None or item.slot not in known:
            return item.slot is not None
        return bool(
            item.value and ontology.slots[item.slot].closed and item.value not in known[item.slot]
        )

    faults: dict[str, list[str]] = defaultdict(list)
    for key, items in data.semantic.items():
        found = {"not in the ontology": list(filter(is_unknown, items))}
        if key in data.text and key not in data.spans:
            words, now = tokens(data.text[key], ontology.language), data.now.get(key, FIXED_NOW)
            located = locate_labels(items, words, ontology, now, key in data.untranscribed)
            found["not in their sentence"] = located.absent
            found["overlapping another"] = located.overlapping
            found["twice in their sentence"] = located.repeated
        for title, wrong in found.items():
            faults[title] += [f"{key} {item}" for item in wrong]
    for title, examples in faults.items():
        yield from _listing(f"{data.path.name}: labels {title}", examples)


def _homophones(ontology: Ontology) -> Iterator[str]:
    pronouncer = Pronouncer(ontology.language, ontology.pronunciations)
    for forms, slots in ontology.lexicons():
        if ontology.slots[slots[0]].open:
            continue
        if len(forms) > _MOST_TO_PRONOUNCE:
            yield f"{slots[0]}: too many values to check which sound alike"
            continue
        alike: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        for form, value in forms.items():
            alike[tuple(pronouncer.phones(tokens(form, ontology.language)))][value] = None
        groups = [" = ".join(values) for values in alike.values() if len(values) > 1]
        yield from _listing(f"{slots[0]}: values that sound alike", groups)


def summarise(directory: Path) -> Iterator[str]:
    ontology = Ontology.load(directory / "lang")
    sets = {name: DataDir(path) for name, path in list_sets(directory).items()}
    seen = set(sets["train"].text.values() if "train" in sets else ())
    for name, data in sets.items():
        line = (
            f"{name}: {len(data.speakers)} utterances, {len(set(data.speakers.values()))} speakers"
        )
        if data.generated:
            line += ", all generated" if data.is_generated else f", {len(data.generated)} generated"
        if data.untranscribed:
            line += f", {len(data.untranscribed)} with a hypothesis for a transcript"
        if name != "train" and "train" in sets:
            shared = set(data.speakers.values()) & set(sets["train"].speakers.values())
            repeats = sum(text in seen for text in data.text.values())
            line += f"; {repeats} sentences and {len(shared)} speakers are also in train"
        yield line
    counts = {
        name: Counter(item.label for items in data.semantic.values() for item in items)
        for name, data in sets.items()
    }
    widths = {name: max(7, len(name) + 1) for name in sets}
    if totals := sum(counts.values(), Counter()):
        yield "".join(f"{name:>{widths[name]}}" for name in sets)
    for label, _ in totals.most_common():
        yield "".join(f"{counts[name][label]:>{widths[name]}}" for name in sets) + f"  {label}"
    # A lone test set is judged by the ontology that it will be merged with.
    for data in sets.values() if "train" in sets else ():
        yield from _label_faults(data, ontology)
    yield from _homophones(ontology)
