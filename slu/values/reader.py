"""A typed slot's reader: phrases to values, labels to values, and random phrases."""

import math
import random
import re
from datetime import date, datetime
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from slu.domain.items import Item
from slu.domain.numbers import has_number_words
from slu.domain.ontology import Ontology, Slot
from slu.domain.quantities import (
    FIXED_NOW,
    Quantity,
    ValueType,
    format_quantity,
    parse_quantity,
    parse_range,
)
from slu.errors import InputError
from slu.values.chart import Chart, Match, text_lattice
from slu.values.codes import ANY_CODE, CodeReader, spell_out
from slu.values.grammar import has_grammar, load_grammar
from slu.values.notation import Bounds, Value
from slu.values.resolution import meanings
from slu.values.sampling import Sampler

MAX_PHRASE = 300

_ATTEMPTS = 100
_SPELT_CODES = 0.5
_LEADING_MINUS = re.compile(r"^\s*[-−]\s+")


class Reading(NamedTuple):
    """A value that a phrase can have. The cost is a negative log weight, and 0 at best."""

    value: str
    cost: float


class ValueReader:
    def __init__(
        self, kind: ValueType, language: str, ends: tuple[str, ...] = (), pattern: str = ""
    ) -> None:
        """`ends` and `pattern` are a slot's `range` and `pattern`."""
        self.kind, self.ends = kind, ends
        self.grammar = load_grammar(language)
        self.codes = CodeReader(pattern or ANY_CODE) if kind == "code" else None
        self._parse = lru_cache(maxsize=1 << 14)(self._parse_phrase)
        self._range = lru_cache(maxsize=64)(lambda today: parse_range(ends, kind, today))

    def read(self, text: str, now: datetime = FIXED_NOW) -> list[Reading]:
        """Return the readings of a whole phrase, likeliest first."""
        costs: dict[str, float] = {}
        for _, parsed, cost, _ in self._parse(text) if len(text) <= MAX_PHRASE else ():
            for value, more in self.values(parsed, now):
                costs[value] = min(cost + more, costs.get(value, math.inf))
        return sorted(map(Reading._make, costs.items()), key=lambda reading: reading.cost)

    def _parse_phrase(self, text: str) -> list[Match]:
        words = map(self.grammar.lexer.pieces, _LEADING_MINUS.sub("-", text).split())
        chart = Chart(self.grammar, text_lattice(self.grammar, words, by_sound=bool(self.codes)))
        matches = self.matches(chart, 0)
        return [each for each in matches if each[0] == len(chart.lattice) - 1]

    def matches(self, chart: Chart, start: int) -> list[Match]:
        """Return the type's phrases that start at a node of a lattice."""
        if self.codes:
            return self.codes.matches(chart, start)
        return chart.matches(self.kind, start)

    def values(self, parsed: Value, now: datetime) -> list[Reading]:
        """Return what a match can mean within the range."""
        if self.codes:
            return [Reading(parsed, 0.0)]
        return [
            Reading(format_quantity(quantity, self.kind), cost)
            for quantity, cost in meanings(parsed, self.kind, now)
            if self._allows(quantity, now.date())
        ]

    def _allows(self, quantity: Quantity, today: date) -> bool:
        low, high = self._range(today) if self.ends else (quantity, quantity)
        return bool(low <= quantity <= high)

    def resolve(self, label: str, now: datetime = FIXED_NOW) -> str | None:
        """Return the value of a label, which is either resolved already or a phrase."""
        if self.codes:
            if self.codes.pattern.matches(label):
                return label
        elif (quantity := parse_quantity(label, self.kind)) is not None and (
            format_quantity(quantity, self.kind) == label
        ):
            return label if self._allows(quantity, now.date()) else None
        readings = self.read(label, now)
        return readings[0].value if readings else None

    @cached_property
    def _sampler(self) -> Sampler:
        """Numbers and years are drawn from the range, since few others would fall within it."""
        usual: dict[str, Bounds] = {}
        if self.ends:
            low, high = self._range(FIXED_NOW.date())
            if self.kind == "date":
                years = sorted(date.fromordinal(int(end)).year for end in (low, high))
                usual["full_year"] = years[0], years[1]
            elif self.kind in ("number", "ordinal"):
                least, most = sorted(abs(int(end)) for end in (low, high))
                sizes = 0 if low < 0 < high else least, most
                usual = dict.fromkeys(["whole_number", "position"], sizes)
        return Sampler(self.grammar, usual)

    def generate(self, rng: random.Random, now: datetime = FIXED_NOW) -> tuple[str, str]:
        """Return a random phrase, written or spoken, and the value that it is first read as."""
        for _ in range(_ATTEMPTS):
            text, value = self.derive(rng, now) or ("", "")
            if text and self._is_read_as(text, value, now):
                return text, value
        # A narrow range is seldom hit, and its ends are always there to be written.
        for end in rng.sample(self._range(now.date()), 2) if self.ends else ():
            value = format_quantity(end, self.kind)
            for text in (value, f"{value} s"):
                if self._is_read_as(text, value, now):
                    return text, value
        raise InputError(
            f"no {self.kind} can be generated in the language '{self.grammar.language}' within "
            "this slot's range or pattern. List some examples under its values."
        )

    def _is_read_as(self, text: str, value: str, now: datetime) -> bool:
        """Check a phrase both as speech and as a label: 1.234 is two things in Spanish."""
        readings = self.read(text, now)
        return bool(readings) and readings[0].value == value == self.resolve(text, now)

    def derive(self, rng: random.Random, now: datetime = FIXED_NOW) -> tuple[str, str] | None:
        """Make one attempt at a phrase and its value. The phrase may have a likelier reading."""
        if self.codes:
            code = self.codes.pattern.draw(rng)
            return spell_out(code, self.grammar, rng) if rng.random() < _SPELT_CODES else code, code
        text, parsed = self._sampler.draw(self.kind, rng) or ("", None)
        readings = self.values(parsed, now) if text else []
        return (text, readings[0].value) if readings else None


_reader = cache(ValueReader)


def slot_reader(slot: Slot, language: str) -> ValueReader:
    """Return the reader of a typed slot. Slots that are alike share one."""
    assert slot.type
    return _reader(slot.type, language, slot.range, slot.pattern)


def resolve_label(item: Item, ontology: Ontology, now: datetime = FIXED_NOW) -> Item | None:
    """Return an item with its typed value resolved, or None if that value cannot be read.

    The value may be a phrase, a synonym, or resolved already. Other items come back as they are.
    """
    slot = ontology.slots.get(item.slot or "")
    if not (item.value and slot and slot.type) or item.value in slot.unspoken:
        return item
    meant = (value for value, synonyms in slot.synonyms.items() if item.value in synonyms)
    value = slot_reader(slot, ontology.language).resolve(next(meant, item.value), now)
    return None if value is None else item.with_value(value)


def coverage_note(language: str) -> str:
    """Say in one sentence what typed slots lack in a language, or nothing if it has a grammar."""
    if has_grammar(language):
        return ""
    forms = "digits, number words" if has_number_words(language) else "digits"
    return (
        f"Typed slots have no grammar for '{language}', so they read only {forms}, "
        "letters and ISO forms such as 2027-03-05 and 19:30."
    )
