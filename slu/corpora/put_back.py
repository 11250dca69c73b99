"""What was held out of `train` for scoring, and is put back for the model that is packed."""

from collections.abc import Iterator
from pathlib import Path

from slu.corpora.datadir import GENERATED, GROUP_TAGS, UNTRANSCRIBED, DataDir, Turn
from slu.corpora.generator import held_out_turns
from slu.corpora.origin import Origin
from slu.domain.ontology import Ontology
from slu.domain.templates import load_grammars

_TABLES = ("semantic", "tags", GROUP_TAGS, "context", "now", UNTRANSCRIBED, GENERATED)


def put_back_turns(root: Path) -> Iterator[Turn]:
    """Yield sentences of the held-out templates and values, and those of the split-off sets."""
    for turn in held_out_turns(load_grammars(root), Ontology.load(root / "lang")):
        turn.tables[GENERATED] = ""
        yield turn
    for data in (DataDir(root / name) for name in Origin.load(root).put_back):
        tables = {name: data.table(name) for name in _TABLES}
        for key, text in data.text.items():
            own = {name: table[key] for name, table in tables.items() if key in table}
            yield Turn(key, data.speakers[key], text, tables=own)
