"""Numbers, dates and times as values that a program can use (Calvo 2013, section 5)."""

import re
import warnings
from collections.abc import Iterable
from datetime import datetime, time

from slu.domain.ontology import Ontology, ValueType
from slu.domain.parse import ScoredItem
from slu.domain.text import fold

# A leading word this short may be an article or a preposition, which dateparser does not expect.
_SHORT_WORD = re.compile(r"[^\W\d]{1,3}\s+")
_BARE_TIME = re.compile(r"^(\d\d?)(?: (\d\d))?(?= ?[ap]m$|$)")


def _digits(text: str, language: str) -> str:
    # These libraries are slow to import, and most domains have no use for them.
    if language == "zh":
        from cn2an import transform

        with warnings.catch_warnings(action="ignore"):
            return str(transform(text.replace("两", "二")))
    from text_to_num import alpha2digit

    try:
        return str(alpha2digit(text, language, 0))
    except ValueError:  # It does not know the language.
        return text


def _moment(text: str, kind: ValueType, language: str, now: datetime) -> datetime | None:
    from dateparser.data import language_order
    from dateparser.date import DateDataParser

    if kind == "time":
        # A bare hour, or hours and minutes, would be read as a day and a month.
        text = _BARE_TIME.sub(lambda found: f"{found[1]}:{found[2] or '00'}", text)
    settings = {"RELATIVE_BASE": now, "PREFER_DATES_FROM": "future", "RETURN_TIME_AS_PERIOD": True}
    languages = [language] if language in language_order else ["en"]
    parsed = DateDataParser(languages, settings=settings).get_date_data(text)
    moment: datetime | None = parsed.date_obj
    # A month is no date, and a day is no time, although dateparser would fill in the rest.
    if moment and kind == "date" and parsed.period not in ("month", "year"):
        return moment
    if (
        moment
        and kind == "time"
        and (parsed.period == "time" or moment.time() not in (time(), now.time()))
    ):
        return moment
    short = _SHORT_WORD.match(text)
    return _moment(text[short.end() :], kind, language, now) if short else None


def instantiate_value(value: str, kind: ValueType, language: str, now: datetime) -> str:
    """`12`, `2027-03-21` or `20:30`. A value that cannot be read as a whole stays as it is."""
    family = language.split("-")[0]
    text = _digits(" ".join(map(fold, value.split())), family)
    if kind == "number":
        # Digits that are said one by one are one number.
        number = re.fullmatch(r"-?\d+(?:[.,]\d+)?|\d(?: \d)+", text)
        return number[0].replace(" ", "") if number else value
    if not (moment := _moment(text, kind, family, now)):
        return value
    return moment.date().isoformat() if kind == "date" else moment.strftime("%H:%M")


def instantiate(
    findings: Iterable[ScoredItem], ontology: Ontology, now: datetime
) -> list[ScoredItem]:
    """The findings with the values of typed slots instantiated, against the reference time."""
    found = []
    for finding in findings:
        item, slot = finding.item, ontology.slots.get(finding.item.slot or "")
        if item.value and slot and slot.type and item.value not in slot.unspoken:
            item = item.with_value(instantiate_value(item.value, slot.type, ontology.language, now))
        found.append(finding._replace(item=item))
    return found
