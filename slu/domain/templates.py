"""The sentence templates of `domain.yaml`. docs/new-domain.md gives the syntax."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from slu.domain.items import DEFAULT_ACT, Item, parse_item, parse_items
from slu.domain.meaning import parse_meaning
from slu.domain.ontology import Ontology
from slu.errors import InputError, suggest
from slu.files import read_json, write_json
from slu.schema import Settings, convert

FILE = "templates.json"
MAX_DEPTH = 20
MAX_PARTS = 1000

_TEXT = re.compile(r"(?:[^\[\]{}<|\\]|\\.)+")
_LABEL = re.compile(r'\(((?:"(?:[^"\\]|\\.)*"|[^()"]|\((?:"(?:[^"\\]|\\.)*"|[^()"])*\))*+)\)')
_REFERENCE = re.compile(r"\{([^{}]*)\}|<([^<>]*)>")


class Value(NamedTuple):
    """`{slot}`: any of the slot's values."""

    label: Item


class Choice(NamedTuple):
    """`[a | b]`, with the label that follows it. `size` and `depth` bound an expansion.

    `group` is set by `(@name)`, and holds the item `name()`, or nothing for a bare `(@)`.
    """

    options: list[list["Part"]]
    label: Item | None
    size: int
    depth: int
    group: tuple[Item, ...] | None = None


type Part = str | Value | Choice


def _walk(parts: list[Part]) -> Iterator[Value | Choice]:
    """Yield each value and choice once, however often a phrase is used."""
    seen: set[int] = set()
    stack = list(parts)
    while stack:
        part = stack.pop()
        if isinstance(part, str) or id(part) in seen:
            continue
        seen.add(id(part))
        yield part
        if isinstance(part, Choice):
            stack += (inner for option in part.options for inner in option)


def _groups(parts: list[Part]) -> list[tuple[Item, ...]]:
    return [p.group for p in _walk(parts) if isinstance(p, Choice) and p.group is not None]


def labels(parts: list[Part]) -> set[Item]:
    """Return every label that an expansion can have."""
    return {part.label for part in _walk(parts) if part.label}.union(*_groups(parts))


def _choice(options: list[list[Part]], label: Item | None) -> Choice:
    nested = [[part for part in option if isinstance(part, Choice)] for option in options]
    size = max(len(o) + sum(part.size for part in n) for o, n in zip(options, nested, strict=True))
    depth = 1 + max((part.depth for parts in nested for part in parts), default=0)
    if size > MAX_PARTS or depth > MAX_DEPTH:
        raise InputError(f"it expands past the limit of {MAX_PARTS} parts or {MAX_DEPTH} levels.")
    if label and any(labels(option) or _groups(option) for option in options):
        raise InputError(f"the part labelled {label} holds another label. Labels cannot nest.")
    return Choice(options, label, size, depth)


class Parser:
    def __init__(
        self, ontology: Ontology, phrases: Mapping[str, list[str] | str], act: str
    ) -> None:
        """`act` is the act of slots that are written without one."""
        self.ontology, self.phrases, self.act = ontology, phrases, act
        self._parsed: dict[str, Choice] = {}
        self._open: list[str] = []

    def parse(self, text: str) -> Choice:
        stack: list[list[list[Part]]] = [[[]]]
        for token in self._scan(text):
            if token == ("[",):
                stack.append([[]])
            elif token == ("|",):
                stack[-1].append([])
            elif isinstance(token, str | Value | Choice):
                stack[-1][-1].append(token)
            elif len(stack) == 1:
                raise InputError(r"a ] closes nothing. Write \] for the character.")
            else:
                closed = self._close(stack.pop(), token[1] if len(token) > 1 else None)
                stack[-1][-1].append(closed)
        if len(stack) > 1:
            raise InputError(r"a [ is never closed. Write \[ for the character.")
        return _choice(stack[0], None)

    def _close(self, options: list[list[Part]], label: str | None) -> Choice:
        if label is None or not label.lstrip().startswith("@"):
            return _choice(options, None if label is None else self.label(label))
        if any(map(_groups, options)):
            raise InputError(f"the group ({label}) holds another group. Groups cannot nest.")
        name = label.strip()[1:].strip().removesuffix("()")
        return _choice(options, None)._replace(group=(Item(name),) if name else ())

    def _scan(self, text: str) -> Iterator[Part | tuple[str, ...]]:
        position = 0
        while position < len(text):
            if match := _TEXT.match(text, position):
                yield re.sub(r"\\(.)", r"\1", match[0])
            elif match := _REFERENCE.match(text, position):
                yield self._phrase(match[2].strip()) if match[1] is None else self._value(match[1])
            elif text[position] == "]" and (match := _LABEL.match(text, position + 1)):
                yield ("]", match[1])
            elif text[position] in "[|]":
                yield (text[position],)
            else:
                mark = text[position]
                raise InputError(rf"the {mark} has no partner. Write \{mark} for the character.")
            position = match.end() if match else position + 1

    def _phrase(self, name: str) -> Choice:
        if name not in self.phrases:
            raise InputError(f"there is no phrase <{name}>. {suggest(name, self.phrases)}")
        if name in self._open or len(self._open) > MAX_DEPTH:
            raise InputError(f"the phrase <{name}> holds itself, or nests past {MAX_DEPTH} levels.")
        if name not in self._parsed:
            self._open.append(name)
            texts = self.phrases[name]
            each = [texts] if isinstance(texts, str) else texts or [""]
            self._parsed[name] = _choice([[self.parse(text)] for text in each], None)
            self._open.pop()
        return self._parsed[name]

    def _value(self, text: str) -> Value:
        if "(" not in text and text.strip() not in self.ontology.slots:
            raise InputError(f"there is no slot '{text}'. {suggest(text, self.ontology.slots)}")
        label = self.label(text)
        slot = self.ontology.slots.get(label.slot or "")
        if not slot or label.value or not (slot.type or slot.forms()):
            raise InputError(f"{{{text}}} needs a slot that has a type, or lists values.")
        return Value(label)

    def label(self, text: str) -> Item:
        """Parse a label, which is an item, a slot, `slot=value` or an act."""
        name = text.partition("=")[0].strip()
        is_slot = "(" not in name and (name in self.ontology.slots or "=" in text)
        item = parse_item(f"{Item(self.act)}"[:-1] + f"{text})" if is_slot else text)
        self.check(item)
        return item

    def check(self, item: Item) -> None:
        ontology = self.ontology
        acts = [*ontology.acts, *ontology.ignore]
        if ontology.acts and item.act not in acts:
            near = suggest(item.act, [*acts, *ontology.slots])
            raise InputError(f"'{item.act}' is not among the acts or slots. {near}")
        if item.slot is not None and item.slot not in ontology.slots:
            raise InputError(
                f"there is no slot '{item.slot}'. {suggest(item.slot, ontology.slots)}"
            )


def takes_value(label: Item, ontology: Ontology) -> bool:
    """Tell whether the words under a label are its value."""
    slot = ontology.slots.get(label.slot or "")
    return bool(
        slot and not label.value and label.act != "request" and (slot.values or not slot.closed)
    )


class Sentence(Settings, frozen=True, omit_defaults=True):
    """`act` goes to the slots written without one. `items` are meant by the sentence as a whole.

    `context` is the system's turn that it answers.
    """

    text: str
    act: str = DEFAULT_ACT
    items: str = ""
    context: str = ""
    weight: Annotated[float, msgspec.Meta(gt=0, le=1e6)] = 1.0


class Template(NamedTuple):
    body: Choice
    items: list[Item]
    context: list[Item]
    weight: float

    @property
    def meanings(self) -> set[Item]:
        return labels([self.body]) | set(self.items)


class Grammar(msgspec.Struct, frozen=True, omit_defaults=True):
    """One domain file's templates, and what was held out of the `size` sentences of `train`."""

    sentences: list[Sentence]
    phrases: dict[str, list[str] | str] = {}
    size: int = 0
    held_out_sentences: list[int] = []
    held_out_values: dict[str, list[str]] = {}

    @property
    def holds_out(self) -> bool:
        return bool(self.held_out_sentences or self.held_out_values)

    def parse(self, sentence: Sentence, ontology: Ontology) -> Template:
        try:
            parser = Parser(ontology, self.phrases, sentence.act)
            items, groups = parse_meaning(sentence.items)
            if groups:
                raise InputError("mark a group in the text, as [its words](@name), not in items.")
            for item in items:
                parser.check(item)
            body = parser.parse(sentence.text)
            return Template(body, list(items), parse_items(sentence.context), sentence.weight)
        except InputError as error:
            raise InputError(f"in '{sentence.text[:80]}': {error}") from None


def load_grammars(directory: Path) -> list[Grammar]:
    path = directory / FILE
    return convert(read_json(path), list[Grammar], path) if path.exists() else []


def save_grammars(directory: Path, grammars: list[Grammar]) -> None:
    if grammars:
        write_json(directory / FILE, msgspec.to_builtins(grammars))
