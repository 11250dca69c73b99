"""Labels as scores compare them: with their typed values resolved."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from slu.domain.items import Item
from slu.domain.meaning import Meaning, read_meanings

if TYPE_CHECKING:
    from slu.domain.ontology import Ontology

type Labels = dict[str, Meaning]


def resolve_items(items: Iterable[Item], ontology: "Ontology", now: datetime) -> list[Item]:
    """Resolve each typed value. One that cannot be read stays as it is, and so counts as missed."""
    from slu.values.reader import resolve_label

    return list(dict.fromkeys(resolve_label(item, ontology, now) or item for item in items))


def resolve(labels: Labels, ontology: "Ontology", times: Mapping[str, datetime]) -> Labels:
    if not ontology.typed:
        return labels
    from slu.domain.quantities import FIXED_NOW

    return {
        key: meaning.changed(
            partial(resolve_items, ontology=ontology, now=times.get(key, FIXED_NOW))
        )
        for key, meaning in labels.items()
    }


def read_for_scoring(reference: str, *hypotheses: str) -> list[Labels]:
    """Read `semantic` tables, resolved by the `lang/` beside the reference's set if it has one."""
    tables, folder = list(map(read_meanings, [reference, *hypotheses])), Path(reference).parent
    lang = folder.absolute().parent / "lang/ontology.yaml"
    # Long value lists are slow to load, and only a typed slot needs the ontology.
    if not lang.is_file() or b"type" not in lang.read_bytes():
        return tables
    from slu.corpora.datadir import DataDir
    from slu.domain.ontology import Ontology

    ontology, times = Ontology.load(lang), DataDir(folder).now
    return [resolve(table, ontology, times) for table in tables]
