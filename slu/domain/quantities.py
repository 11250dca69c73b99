"""The written form of typed values, and the number by which each is compared with a `range`.

A date counts days, a time seconds from midnight, and a duration seconds.
"""

import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Context
from fractions import Fraction
from typing import Literal

from slu.errors import InputError

# What dates and times count from in a recipe that has no table `now`.
FIXED_NOW = datetime(2027, 1, 6, 10, 0)

type ValueType = Literal["number", "ordinal", "date", "time", "duration", "code"]
type Quantity = int | Fraction

TODAY = "today"

_FORMS = {
    "number": (r"-?\d{1,30}(\.\d{1,30})?", "[-5, 20.5]"),
    "ordinal": (r"\d{1,30}", "[1, 12]"),
    "date": (r"\d{4}-\d\d-\d\d", f"[1900-01-01, {TODAY}]"),
    "time": (r"([01]?\d|2[0-3])(:[0-5]\d){1,2}", "['09:00', '17:30']"),
    "duration": (r"\d{1,30}(\.\d{1,30})?", "[60, 7200], in seconds"),
}
_EXACT, _ROUNDED = Context(prec=60), Context(prec=15)


def parse_quantity(text: str, kind: ValueType) -> Quantity | None:
    """Return the number that a resolved value stands for, or None if it is not one."""
    if not re.fullmatch(_FORMS[kind][0], text, re.ASCII):
        return None
    if kind == "time":
        return sum(int(part) * 60 ** (2 - k) for k, part in enumerate(text.split(":")))
    with suppress(ValueError):
        return date.fromisoformat(text).toordinal() if kind == "date" else Fraction(text)
    return None


def format_quantity(quantity: Quantity, kind: ValueType) -> str:
    """Write `12`, `0.75`, `2027-03-05` or `19:30`. An endless decimal gets 15 digits."""
    if kind == "date":
        return date.fromordinal(int(quantity)).isoformat()
    if kind == "time":
        minutes, seconds = divmod(int(quantity), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if quantity.denominator == 1:
        return str(quantity)
    context = _ROUNDED if 10**30 % quantity.denominator else _EXACT
    return f"{context.divide(quantity.numerator, quantity.denominator):f}"


def parse_range(ends: tuple[str, ...], kind: ValueType, today: date) -> tuple[Quantity, Quantity]:
    """Return the least and the greatest quantity that a slot's `range` allows."""
    found = [
        today.toordinal() if (kind, end) == ("date", TODAY) else parse_quantity(end, kind)
        for end in ends
    ]
    if len(found) != 2 or found[0] is None or found[1] is None:
        raise InputError(f"the range of a {kind} is its two ends, as in {_FORMS[kind][1]}.")
    if found[0] > found[1] and TODAY not in ends:
        raise InputError(f"the range starts after it ends. Write [{ends[1]}, {ends[0]}].")
    return found[0], found[1]
