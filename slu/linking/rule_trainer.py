"""Training of the rule system: a table of the training set's values."""

from collections import Counter, defaultdict
from pathlib import Path

from slu.corpora.utterances import Training
from slu.domain.items import Item
from slu.domain.privacy import shared
from slu.domain.text import match_key
from slu.files import write_json


def train(training: Training, file: Path) -> None:
    """Keep each listed or shared value's commonest item, with its share of the value's uses."""
    domain, tables = training.domain, (training.data(name).semantic for name in training.sets)
    semantic = {key: items for table in tables for key, items in table.items()}
    kept = shared((key, (item.value for item in items)) for key, items in semantic.items())
    uses: dict[str, Counter[Item]] = defaultdict(Counter)
    for items in semantic.values():
        for item in items:
            if item.value and (item.value in kept or domain.lookup(item.slot, item.value)):
                uses[match_key(item.value, domain.language)][item] += 1
    table = {}
    for key, counts in sorted(uses.items()):
        ((item, count),) = counts.most_common(1)
        table[key] = str(item), count / counts.total()
    write_json(file, table)
