"""Usage: python -m bench.values

Reading a date or a time, warm, against dateparser. The phrases are generated, and each is timed
after both sides have read others. slu keeps the parses of recent phrases, so it is timed on their
first and second reading. dateparser is told the language.
"""

import random
import time
from statistics import mean

from dateparser import parse
from dateparser.date import DateDataParser

from slu.values.grammar import languages
from slu.values.reader import FIXED_NOW, ValueReader

PHRASES = 400
FORMATS = {"date": "%Y-%m-%d", "time": "%H:%M"}


def timed(read, phrases):
    """Return each phrase's answer, and its CPU time in microseconds."""
    found = {}
    for phrase in phrases:
        start = time.process_time()
        answer = read(phrase)
        found[phrase] = answer, 1e6 * (time.process_time() - start)
    return found


def compare(kind: str, language: str) -> None:
    writer, reader = ValueReader(kind, language), ValueReader(kind, language)
    rng = random.Random(0)
    values = dict(writer.generate(rng) for _ in range(4 * PHRASES))
    phrases = rng.sample(list(values), min(len(values), 2 * PHRASES))
    warming, phrases = phrases[::2], phrases[1::2]
    settings = {"RELATIVE_BASE": FIXED_NOW, "PREFER_DATES_FROM": "future"}
    peer = DateDataParser([language], settings=settings)
    sides = {
        "slu": reader.read,
        "slu again": reader.read,
        "a kept DateDataParser": peer.get_date_data,
        "dateparser.parse": lambda text: parse(text, languages=[language], settings=settings),
    }
    found = {}
    for name, read in sides.items():
        timed(read, warming)
        found[name] = timed(read, phrases)
    agreed = [
        phrase
        for phrase, (moment, _) in found["dateparser.parse"].items()
        if moment and f"{moment:{FORMATS[kind]}}" == values[phrase]
    ]
    means = (f"{name} {mean(each[p][1] for p in agreed):.0f}" for name, each in found.items())
    print(f"{language} {kind}, µs on the {len(agreed)} of {len(phrases)} that both read alike:")
    print(f"  {', '.join(means)}")


if __name__ == "__main__":
    for language in languages():
        for kind in FORMATS:
            compare(kind, language)
