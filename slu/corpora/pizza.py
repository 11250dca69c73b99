"""PIZZA (Arkoudas et al., 2022): orders that people wrote, with a group for each line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slu.corpora.datadir import Corpus, Turn
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.ontology import Ontology, Slot
from slu.errors import InputError
from slu.files import read_lines

_LINES = {"PIZZAORDER": "pizza", "DRINKORDER": "drink"}
_ACTS = [*_LINES.values(), DEFAULT_ACT, "deny", "extra", "light", "deny_extra", "deny_light"]
_CATALOGUES = {
    "number": "number",
    "size": "size",
    "style": "style",
    "topping": "topping",
    "drinktype": "drinks",
    "containertype": "container",
    "volume": "drink_volume",
}


class _Node(NamedTuple):
    """A node of a tree, with its own words, and the range of the sentence's that it covers."""

    name: str
    words: list[str]
    children: list["_Node"]
    covered: list[int]


def _tree(text: str) -> _Node:
    stack, count = [_Node("", [], [], [])], 0
    for token in text.split():
        if token.startswith("("):
            stack.append(_Node(token[1:], [], [], []))
            stack[-2].children.append(stack[-1])
        elif token == ")":
            stack.pop()
        else:
            stack[-1].words.append(token)
            for node in stack:
                node.covered.append(count)
            count += 1
    return stack[0].children[0]


def _items(node: _Node, acts: tuple[str, ...] = ()) -> Iterator[Item]:
    if node.name == "NOT":
        acts += ("deny",)
    acts += tuple(child.words[0].lower() for child in node.children if child.name == "QUANTITY")
    if node.words and node.name != "QUANTITY":
        yield Item("_".join(acts) or DEFAULT_ACT, node.name.lower(), " ".join(node.words))
    for child in node.children:
        yield from _items(child, acts)


def _group(line: _Node) -> list[Item]:
    items = list(_items(line))
    unsaid = [Item(DEFAULT_ACT, "number", "1")] * all(item.slot != "number" for item in items)
    return [Item(_LINES[line.name]), *unsaid, *items]


def _turn(key: str, row: dict[str, str], ontology: Ontology) -> Turn:
    """`EXR` sorts its lines, so each is paired with the line of `TOP` that names most of it."""
    fields = {name.partition(".")[2]: value for name, value in row.items()}
    groups, said = list(map(_group, _tree(fields["EXR"]).children)), _tree(fields["TOP"]).children
    turn = Turn(key, key, " ".join(fields["SRC"].split()), [], groups=groups)
    words = list(re.finditer(r"\S+", turn.text or ""))
    if len(said) != len(groups):
        return turn
    turn.groups = []
    for line in said:
        forms = {(item.slot, item.value) for item in _items(line) if item.slot in ontology.slots}
        values = {ontology.slots[slot or ""].forms().get(form or "") for slot, form in forms}
        nearest = min(groups, key=lambda group: len(values ^ {item.value for item in group}))
        turn.groups.append(groups.pop(groups.index(nearest)))
    turn.place_groups((words[n.covered[0]].start(), words[n.covered[-1]].end()) for n in said)
    return turn


def _slot(path: Path) -> Slot:
    synonyms: dict[str, list[str]] = {}
    for number, line in read_lines(path):
        if not (match := re.fullmatch(r"(.+)\t\w+\((.+)\)\s*", line)):
            raise InputError(f"{path}:{number}: expected a phrase, a tab and name(VALUE).")
        synonyms.setdefault(" ".join(match[2].replace(",", " ").split()), []).append(
            match[1].strip()
        )
    return Slot(tuple(synonyms), synonyms)


def read(root: Path, train: str = "dev") -> Corpus:
    """Read the corpus, which has no training set. Its `dev` is our `train`, unless `train=none`."""
    catalogues = root / "utils/catalogs"
    if not catalogues.is_dir() or train not in ("dev", "none"):
        raise InputError("give the folder that holds utils/catalogs/, and train=dev or none.")
    slots = {name: _slot(catalogues / f"{stem}.txt") for name, stem in _CATALOGUES.items()}
    ontology, sets = Ontology("en", _ACTS, slots), dict[str, list[Turn]]()
    for name, stem in {"train" if train == "dev" else "dev": "dev", "test": "test"}.items():
        path, sets[name] = root / f"data/PIZZA_{stem}.json", []
        for number, line in read_lines(path):
            try:
                sets[name].append(_turn(f"{stem}{number:04}", json.loads(line), ontology))
            except (ValueError, LookupError):
                raise InputError(f"{path}:{number}: expected SRC, EXR and TOP.") from None
    return Corpus("en", sets, ontology)
