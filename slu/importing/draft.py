"""A domain file in the making, with a list of what had no counterpart."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from slu.corpora.domainfile import DomainFile, Generation
from slu.domain.items import DEFAULT_ACT, Item, format_items
from slu.domain.ontology import Ontology, SlotFile, distinct
from slu.domain.templates import Grammar, Sentence
from slu.errors import InputError
from slu.schema import to_yaml

_DRAWS_A_TEMPLATE, _LEAST_DRAWS, _MOST_DRAWS = 10, 1200, 20_000


def literal(text: str) -> str:
    """Return text as a template that gives just that."""
    return re.sub(r"[\[\]{}<|\\(]", r"\\\g<0>", text)


def choice(options: Iterable[str]) -> str:
    options = list(dict.fromkeys(options))
    # Spaces around the bars read better, and would split a choice inside a word.
    return f"[{'|'.join(options)}]" if len(options) > 1 else "".join(options)


def plain_name(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name.strip())


def value(slot: str, act: str = DEFAULT_ACT) -> str:
    return f"{{{slot}}}" if act == DEFAULT_ACT else f"{{{plain_name(act)}({slot})}}"


def listed(forms: Mapping[str, Sequence[str]], is_open: bool = False) -> SlotFile:
    """Return a slot from each value's ways of being said."""
    others = {name: [each for each in distinct(forms[name]) if each != name] for name in forms}
    synonyms: dict[str, list[str] | str] = {name: each for name, each in others.items() if each}
    return SlotFile(list(distinct(forms)), synonyms, open=is_open)


def forms_of(slot: SlotFile) -> dict[str, list[str]]:
    return {name: list(slot.synonyms.get(name, ())) for name in slot.values}


@dataclass
class Draft:
    language: str | None = None
    slots: dict[str, SlotFile] = field(default_factory=dict)
    phrases: dict[str, list[str] | str] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)

    def note(self, message: str) -> None:
        self.notes[" ".join(message.split())] = None

    def slot(self, name: str, slot: SlotFile) -> str:
        """Add a slot, or join it with the one of its name. Return the name that it then has."""
        name = plain_name(name)
        known = self.slots.setdefault(name, slot)
        if known == slot:
            return name
        if (known.type, known.pattern) != (slot.type, slot.pattern) and (
            known.values or known.type
        ):
            own = f"{name}_{slot.type or 'name'}" + "_2" * (known.type == slot.type)
            self.note(f"the slot {name} has two types. One of them is the slot {own}")
            return self.slot(own, slot)
        forms = forms_of(known)
        for each, synonyms in forms_of(slot).items():
            forms[each] = [*forms.get(each, ()), *synonyms]
        ends = [*known.range, *slot.range] if known.range and slot.range else []
        self.slots[name] = replace(
            listed(forms, known.open or slot.open),
            unspoken=[each for each in distinct(known.unspoken) if each not in forms],
            type=slot.type,
            range=[min(ends, key=float), max(ends, key=float)] if ends else [],
            pattern=slot.pattern,
        )
        return name

    def unlisted(self, name: str, source: str, examples: Sequence[str] = ()) -> SlotFile:
        """Return an open slot, for values that the other toolkit knows and its file does not."""
        self.note(f"{source} has no list here. The slot {name} is open: give it more examples")
        return SlotFile(list(examples) or [name.replace("_", " ")], open=True)

    def add(self, text: str, items: Iterable[Item], context: str = "") -> None:
        sentence = Sentence(" ".join(text.split()), items=format_items(items), context=context)
        self.sentences += [sentence] * bool(sentence.text)

    def lines(self, source: Path, language: str) -> Iterator[str]:
        """Yield the domain file. A template that cannot be used is left out, with a note."""
        written = DomainFile(language, slots=dict(self.slots), phrases=self.phrases)
        ontology, grammar = Ontology.resolve(written, source), Grammar([], self.phrases)
        kept: list[Sentence | str] = []
        acts = [DEFAULT_ACT]
        for sentence in dict.fromkeys(self.sentences):
            try:
                acts += sorted(each.act for each in grammar.parse(sentence, ontology).meanings)
                kept.append(sentence if sentence.items or sentence.context else sentence.text)
            except InputError as error:
                self.note(f"left out a sentence, {error}")
        if not kept:
            raise InputError(
                "\n- ".join([f"{source} has no sentences to learn from.", *self.notes])
            )
        size = min(max(_DRAWS_A_TEMPLATE * len(kept), _LEAST_DRAWS), _MOST_DRAWS)
        written = replace(written, acts=list(distinct(acts)), sentences=kept)
        yield f"# Imported from {' '.join(source.name.split())}. Rerun ./run.sh after any edit."
        yield from (f"# - {note}" for note in self.notes)
        yield to_yaml(replace(written, generate=Generation(train=size))).rstrip()
