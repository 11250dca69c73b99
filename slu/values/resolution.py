"""The dates and times that a phrase's fields can mean, each with a cost."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date, datetime
from itertools import groupby

from slu.domain.quantities import Quantity, ValueType
from slu.values.notation import Value

type Fields = dict[str, Quantity]
type Meanings = Iterator[tuple[Quantity, float]]

# The cost of the past where the future is meant, and of the afternoon for a bare hour.
_UNUSUAL = 2.0
# A year of two digits lies at most this far ahead, unless a range says otherwise.
_YEARS_AHEAD = 20
_DAY = 24 * 3600
_ADDED = {"days", "months", "years", "week", "minutes"}
_LAYOUTS = {"dd": "day", "mm": "month", "yy": "yy", "yyyy": "year", "hh": "hour", "ii": "minute"}
_PACKED = {"ddmmyy", "mmddyy", "ddmmyyyy", "mmddyyyy", "yyyymmdd", "hhii"}


def _fields(pairs: Value) -> Fields:
    """Collect the fields. One such as `ddmmyy` is cut up as its name shows."""
    fields: Fields = {}
    for name, value in pairs:
        if name in _PACKED:
            for part in reversed(["".join(run) for _, run in groupby(name)]):
                value, fields[_LAYOUTS[part]] = divmod(value, 10 ** len(part))
        else:
            fields[name] = fields.get(name, 0) + value if name in _ADDED else value
    return fields


def _add_months(year: int, month: int, months: int) -> tuple[int, int]:
    year, month = divmod(year * 12 + month - 1 + months, 12)
    return year, month + 1


def _day_of_month(year: int, month: int, fields: Fields) -> date | None:
    """Find the `day`, or the `nth` such `weekday`. Both count from the end if they are -1."""
    if not (MINYEAR <= year <= MAXYEAR and 1 <= month <= 12):
        return None
    first_weekday, length = monthrange(year, month)
    if "day" in fields:
        days, nth = range(1, length + 1), int(fields["day"])
    else:
        first = (int(fields["weekday"]) - first_weekday) % 7 + 1
        days, nth = range(first, length + 1, 7), int(fields["nth"])
    return date(year, month, days[nth - (nth > 0)]) if 0 < abs(nth) <= len(days) else None


def _years(fields: Fields, today: date) -> list[tuple[int, float]]:
    """Return the years that the phrase names, if it names any."""
    if "yy" in fields:
        latest = today.year + _YEARS_AHEAD
        year = latest - (latest - int(fields["yy"])) % 100
        return [(year, 0.0), (year - 100, _UNUSUAL), (year + 100, _UNUSUAL + 0.5)]
    if "year" in fields or "in_year" in fields:
        return [(int(fields.get("year", today.year + fields.get("in_year", 0))), 0.0)]
    return []


def _calendar_days(fields: Fields, today: date) -> Iterator[tuple[date, float]]:
    years, month = _years(fields, today), int(fields.get("month", 0))
    if "in_month" in fields:
        named = [(_add_months(today.year, today.month, int(fields["in_month"])), 0.0)]
    else:
        named = [((year, month), cost) for year, cost in years]
    for place, cost in named:
        if day := _day_of_month(*place, fields):
            yield day, cost
    if named:
        return
    for direction, cost in ((1, 0.0), (-1, _UNUSUAL)):
        # A 29 February can be eight years off, and a 31st two months.
        for step in range(0, direction * (9 if month else 3), direction):
            place = (
                (today.year + step, month) if month else _add_months(*today.timetuple()[:2], step)
            )
            day = _day_of_month(*place, fields)
            if day and (day >= today) == (direction > 0):
                # With no month, "Friday the 15th" names a 15th that is a Friday.
                if month or fields.get("weekday", day.weekday()) == day.weekday():
                    yield day, cost
                break


def _anchors(fields: Fields, today: date) -> Iterator[tuple[int, float]]:
    """Yield the days that the phrase names, before any "three days after"."""
    if "day" in fields or "nth" in fields:
        yield from ((day.toordinal(), cost) for day, cost in _calendar_days(fields, today))
    elif "weekday" in fields:
        ahead = int(fields["weekday"]) - today.weekday()
        if "week" in fields:
            yield today.toordinal() + ahead + 7 * int(fields["week"]), 0.0
        elif "direction" in fields:
            sign = int(fields["direction"])
            yield today.toordinal() + sign * ((sign * ahead - 1) % 7 + 1), 0.0
        else:
            yield today.toordinal() + ahead % 7, 0.0
            yield today.toordinal() + ahead % 7 - 7, _UNUSUAL
    else:
        yield today.toordinal(), 0.0


def _dates(fields: Fields, now: datetime) -> Meanings:
    months = int(fields.get("months", 0) + 12 * fields.get("years", 0))
    for number, cost in _anchors(fields, now.date()):
        if months and 1 <= number <= date.max.toordinal():
            day = date.fromordinal(number)
            year, month = _add_months(day.year, day.month, months)
            if not MINYEAR <= year <= MAXYEAR:
                continue
            number = date(year, month, min(day.day, monthrange(year, month)[1])).toordinal()
        if 1 <= (number := number + int(fields.get("days", 0))) <= date.max.toordinal():
            yield number, cost


def _times(fields: Fields, now: datetime) -> Meanings:
    """`around` is the middle of the part of the day that is named. `exact` marks a 24-hour time."""
    if "from_now" in fields:
        yield (now.hour * 3600 + now.minute * 60 + int(fields["from_now"])) % _DAY, 0.0
        return
    hour, minute = fields["hour"], fields.get("minute", 0)
    if hour > 24 or minute > 59:
        return
    rest = (minute + fields.get("minutes", 0)) * 60 + fields.get("second", 0)
    is_open = 1 <= hour <= 12 and ("around" in fields or "exact" not in fields)
    for each, cost in [(hour, 0.0), (hour + 12, _UNUSUAL)][: 1 + is_open]:
        if "around" not in fields:
            yield (each * 3600 + rest) % _DAY, cost
        elif (each - fields["around"] + 6) % 24 < 12:
            yield (each * 3600 + rest) % _DAY, 0.0


def meanings(value: Value, kind: ValueType, now: datetime) -> Meanings:
    """Yield the quantities that the value of a type's rule can stand for."""
    if kind in ("date", "time"):
        return (_dates if kind == "date" else _times)(_fields(value), now)
    return iter([(value, 0.0)])
