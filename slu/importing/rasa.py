"""Rasa's NLU training data, in the YAML of versions 2 and 3."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import msgspec

from slu.corpora.markup import Mark, rasa
from slu.domain.items import Item
from slu.domain.ontology import SlotFile
from slu.importing.draft import Draft, listed, literal, plain_name, value
from slu.schema import convert

# The intents by which Rasa's own tools mean "none of these".
_NOTHING = ("out_of_scope", "nlu_fallback")


class _Example(msgspec.Struct):
    text: str


class _Block(msgspec.Struct):
    intent: str = ""
    synonym: str = ""
    lookup: str = ""
    regex: str = ""
    examples: str | list[_Example] | None = None

    def texts(self) -> list[str]:
        if isinstance(self.examples, list):
            return [each.text.strip() for each in self.examples]
        lines = (line.strip() for line in (self.examples or "").splitlines())
        return [line[1:].strip() for line in lines if line.startswith("-")]

    def unread(self) -> Iterator[str]:
        """Say what Rasa skips too."""
        if not (self.intent or self.synonym or self.lookup or self.regex):
            yield f"a block that is no intent, synonym, lookup or regex, with {self.texts()[:1]},"
        for line in self.examples.splitlines() if isinstance(self.examples, str) else ():
            if line.strip()[:1] not in ("", "-"):
                yield f"the example '{line.strip()}', which has no dash before it,"


def claims(document: dict[str, Any]) -> bool:
    return "nlu" in document


def _slot(marks: Sequence[Mark], lookup: Sequence[str], synonyms: dict[str, str]) -> SlotFile:
    """Rasa extracts any words, so a slot is closed only if a lookup table has all its examples."""
    forms: dict[str, list[str]] = defaultdict(list)
    for words, meant in [*((each, None) for each in lookup), *((m.words, m.value) for m in marks)]:
        forms[meant or synonyms.get(words.lower(), words)].append(words)
    by_key = {each.lower(): forms[each] for each in forms}
    for words, meant in synonyms.items():
        by_key.get(meant.lower(), []).append(words)
    if all(re.fullmatch(r"-?([1-9]\d*|0)(\.\d+)?", each) for each in forms):
        return SlotFile(list(forms), type="number")
    known = {synonyms.get(each.lower(), each).lower() for each in lookup}
    return listed(forms, is_open=any(each.lower() not in known for each in forms))


def _template(pieces: list[str | Mark], draft: Draft) -> Iterator[str]:
    """Yield a sentence's parts. A group runs from its first entity to its last."""
    texts = [
        literal(p) if isinstance(p, str) else value(plain_name(p.label.slot or ""), p.label.act)
        for p in pieces
    ]
    grouped = [(p.group, n) for n, p in enumerate(pieces) if isinstance(p, Mark) and p.group]
    runs = [[n for _, n in run] for _, run in groupby(grouped, lambda each: each[0])]
    if len(runs) > len(dict(grouped)):
        draft.note(f"the groups of '{''.join(texts)}' are interleaved, and were left out")
    elif len(runs) > 1:
        for run in runs:
            texts[run[0]] = f"[{texts[run[0]]}"
            texts[run[-1]] += "](@)"
    yield from texts


def read(documents: Sequence[dict[str, Any]], draft: Draft) -> None:
    blocks = [
        block
        for each in documents
        for block in convert(each.get("nlu") or [], list[_Block], "Rasa's nlu")
    ]
    synonyms = {text.lower(): b.synonym for b in blocks if b.synonym for text in b.texts()}
    marks: dict[str, list[Mark]] = defaultdict(list)
    lookups: dict[str, list[str]] = defaultdict(list)
    for block in blocks:
        for part in block.unread():
            draft.note(f"{part} is left out")
        if block.regex:
            draft.note(f"the regex {block.regex} is left out. A slot may have a type or a pattern")
        elif block.lookup:
            lookups[plain_name(block.lookup)] += block.texts()
        names = [name for name in block.intent.split("+") if name not in _NOTHING]
        for pieces in (list(rasa(text)) for text in block.texts() if block.intent):
            for mark in (piece for piece in pieces if isinstance(piece, Mark)):
                marks[plain_name(mark.label.slot or "")].append(mark)
            draft.add("".join(_template(pieces, draft)), map(Item, names))
    slots = {name: _slot(own, lookups.pop(name, ()), synonyms) for name, own in marks.items()}
    for name, slot in slots.items():
        draft.slot(name, slot)
    held = {each.lower() for slot in slots.values() for each in slot.values}
    for name in dict.fromkeys(each for each in synonyms.values() if each.lower() not in held):
        draft.note(f"the synonyms of {name} are left out, as no entity has that value")
    for name in lookups:
        draft.note(f"the lookup table {name} is left out, as no example has that entity")
    for name in ("stories", "rules", "responses", "forms"):
        if any(each.get(name) for each in documents):
            draft.note(f"the {name} are left out, as they are no part of understanding")
