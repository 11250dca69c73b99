"""Labels as scores compare them: with their typed values resolved."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from slu.domain.items import Item, read_semantic

if TYPE_CHECKING:
    from slu.domain.ontology import Ontology

type Labels = dict[str, list[Item]]


def resolve(labels: Labels, ontology: "Ontology", times: Mapping[str, datetime]) -> Labels:
    """Resolve each typed value. One that cannot be read stays as it is, and so counts as missed."""
    if not ontology.typed:
        return labels
    from slu.domain.quantities import FIXED_NOW
    from slu.values.reader import resolve_label

    def resolved(key: str, item: Item) -> Item:
        return resolve_label(item, ontology, times.get(key, FIXED_NOW)) or item

    return {key: list(dict.fromkeys(resolved(key, each) for each in labels[key])) for key in labels}


def read_for_scoring(reference: str, *hypotheses: str) -> list[Labels]:
    """Read `semantic` tables, resolved by the `lang/` beside the reference's set if it has one."""
    tables, folder = list(map(read_semantic, [reference, *hypotheses])), Path(reference).parent
    lang = folder.absolute().parent / "lang/ontology.yaml"
    # Long value lists are slow to load, and only a typed slot needs the ontology.
    if not lang.is_file() or b"type" not in lang.read_bytes():
        return tables
    from slu.corpora.datadir import DataDir
    from slu.domain.ontology import Ontology

    ontology, times = Ontology.load(lang), DataDir(folder).now
    return [resolve(table, ontology, times) for table in tables]
