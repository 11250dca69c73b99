"""Home Assistant's sentence files, whose templates its own hassil parses."""

from collections.abc import Sequence
from itertools import islice, permutations
from typing import Any

import msgspec
from hassil import expression as tree
from hassil.parse_expression import ParseExpressionError, parse_sentence
from hassil.parser import ParseError
from hassil.sample import sample_expression
from hassil.util import merge_dict
from msgspec.structs import replace

from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.ontology import SlotFile
from slu.errors import InputError
from slu.importing.draft import Draft, choice, listed, literal, plain_name, value
from slu.schema import convert

_MOST_FORMS, _MOST_ORDERS = 50, 6
# Home Assistant fills these lists from each home.
_OF_THE_HOME = {
    "name": ["desk lamp", "ceiling light", "fan", "front door", "thermostat", "television"],
    "area": ["kitchen", "bedroom", "living room", "bathroom", "office", "garage"],
    "floor": ["ground floor", "first floor", "basement", "attic"],
}


class _Value(msgspec.Struct):
    said: str = msgspec.field(name="in")
    out: Any = None


class _Range(msgspec.Struct):
    start: str = msgspec.field(name="from")
    to: str = ""
    multiplier: float = 1


class _List(msgspec.Struct):
    values: list[str | _Value] = []
    range: _Range | None = None
    wildcard: bool = False


class _Data(msgspec.Struct):
    sentences: list[str]
    slots: dict[str, Any] = {}
    lists: dict[str, _List] = {}
    expansion_rules: dict[str, str] = {}
    requires_context: Any = None
    excludes_context: Any = None


class _Intent(msgspec.Struct):
    data: list[_Data] = []


class _File(msgspec.Struct):
    intents: dict[str, _Intent] = {}
    lists: dict[str, _List] = {}
    expansion_rules: dict[str, str] = {}
    skip_words: list[str] = []


def claims(document: dict[str, Any]) -> bool:
    has_parts = isinstance(document.get("intents"), dict) or "expansion_rules" in document
    return "entities" not in document and (has_parts or "lists" in document)


def _parse(text: str) -> tree.Sentence:
    try:
        return parse_sentence(text)
    except (ParseError, ParseExpressionError):
        raise InputError(f"hassil cannot read the template '{text}'.") from None


class _Converter:
    """Converts one block's templates. Its own rules and lists come before the file's."""

    def __init__(self, file: _File, data: _Data, draft: Draft, done: dict[str, str]) -> None:
        self.data, self.draft, self.done = data, draft, done
        self.lists, self.rules = (
            file.lists | data.lists,
            file.expansion_rules | data.expansion_rules,
        )
        self._open: list[str] = []

    def template(self, part: tree.Expression) -> str:
        if isinstance(part, tree.TextChunk):
            return literal(part.original_text)
        if isinstance(part, tree.RuleReference):
            return self._rule(part.rule_name)
        if isinstance(part, tree.ListReference):
            return literal(part.prefix or "") + self._list(part) + literal(part.suffix or "")
        assert isinstance(part, tree.Group)
        items = list(map(self.template, part.items))
        if isinstance(part, tree.Permutation):
            return choice(map(" ".join, islice(permutations(items), _MOST_ORDERS)))
        return choice(items) if isinstance(part, tree.Alternative) else "".join(items)

    def _rule(self, name: str) -> str:
        """Return a rule as a phrase, or written out where a block has its own rules or lists."""
        is_shared = not (self.data.expansion_rules or self.data.lists)
        if (
            name not in self.rules
            or name in self._open
            or (is_shared and name in self.draft.phrases)
        ):
            return f"<{name}>"
        self._open.append(name)
        text = self.template(_parse(self.rules[name]).expression)
        self._open.pop()
        if not is_shared:
            return text
        self.draft.phrases[name] = text
        return f"<{name}>"

    def _list(self, part: tree.ListReference) -> str:
        key = f"{part.list_name}:{part.slot_name}"
        if key not in self.done or part.list_name in self.data.lists:
            name = self.draft.slot(part.slot_name, self._slot(part))
            if part.list_name in self.data.lists:
                return value(name)
            self.done[key] = name
        return value(self.done[key])

    def _slot(self, part: tree.ListReference) -> SlotFile:
        name, own = part.list_name, self.lists.get(part.list_name)
        if inline := part.get_inline_range():
            return SlotFile(type="number", range=list(map(str, inline[:2])))
        if own and own.range:
            if own.range.multiplier != 1:
                self.draft.note(f"the multiplier of {name} is left out: the value is as it is said")
            return SlotFile(type="number", range=[own.range.start, own.range.to])
        if not own and name in _OF_THE_HOME:
            self.draft.note(f"the list {name} has examples. Put in your home's, or send `values`")
            return SlotFile(_OF_THE_HOME[name])
        if not own or not own.values:
            return self.draft.unlisted(plain_name(part.slot_name), f"{{{name}}}")
        forms: dict[str, list[str]] = {}
        for each in own.values:
            said, meant = (each, None) if isinstance(each, str) else (each.said, each.out)
            rules = {name: _parse(rule) for name, rule in self.rules.items()} if "<" in said else {}
            drawn = sample_expression(_parse(said).expression, {}, rules, expand_lists=False)
            for form in filter(None, (" ".join(x.split()) for x in islice(drawn, _MOST_FORMS))):
                forms.setdefault(form if meant is None else str(meant), []).append(form)
        return listed(forms)


def _fixed(name: str, written: Any, draft: Draft) -> list[Item]:
    """Return the items of a slot whose value a block sets, though no words say it."""
    name, values = (
        plain_name(name),
        list(map(str, written if isinstance(written, list) else [written])),
    )
    slot = draft.slots.get(name, SlotFile())
    unspoken = [*slot.unspoken, *(each for each in values if each not in slot.values)]
    draft.slots[name] = replace(slot, unspoken=list(dict.fromkeys(unspoken)))
    return [Item(DEFAULT_ACT, name, each) for each in values]


def read(documents: Sequence[dict[str, Any]], draft: Draft) -> None:
    merged: dict[str, Any] = {}
    for document in documents:
        merge_dict(merged, {key: each for key, each in document.items() if each is not None})
    file, done = convert(merged, _File, "Home Assistant's sentences"), dict[str, str]()
    if file.skip_words:
        draft.phrases["skip"] = [*map(literal, file.skip_words), *[""] * 3 * len(file.skip_words)]
    skip, blocks = "<skip> " * bool(file.skip_words), []
    for intent, each in file.intents.items():
        for data in each.data:
            if data.requires_context or data.excludes_context:
                draft.note(f"the conditions on the context of {intent} are left out")
            converter = _Converter(file, data, draft, done)
            texts = [converter.template(_parse(text).expression) for text in data.sentences]
            blocks.append((intent, data.slots, texts))
    # Only now are all the lists known, which tell whether a fixed value can be said.
    for intent, slots, texts in blocks:
        fixed = [item for name in slots if slots[name] for item in _fixed(name, slots[name], draft)]
        for text in texts:
            draft.add(skip + text, [Item(intent), *fixed])
