"""What a request's own list of 1,000 names adds to a parse, the first time and when it comes again.

Usage: python -m bench.request_lists MODEL_DIR SLOT "call {} please"
"""

import random
import sys
import time
from statistics import median

from slu.model import Model

_NAMES, _LISTS, _REQUESTS = 1000, 15, 5
_ONSETS, _VOWELS = "bdfghjklmnprstvwz", "aeiou"
_CHARACTERS = [chr(code) for code in range(0x4E00, 0x6000)]


def _name(language: str, rng: random.Random) -> str:
    """Make up a name, so that no cache of words has met it."""
    if language.startswith("zh"):
        return "".join(rng.choices(_CHARACTERS, k=3))
    words = ("".join(rng.choice(_ONSETS) + rng.choice(_VOWELS) for _ in range(n)) for n in (3, 4))
    return " ".join(words).title()


def _milliseconds(model: Model, text: str, values: dict[str, list[str]] | None) -> float:
    start = time.process_time()
    model.parse(text, values=values)
    return 1000 * (time.process_time() - start)


def main(directory: str, slot: str, template: str) -> None:
    model, rng = Model(directory), random.Random(0)
    print("| CPU ms, median | No list | A new list | The same list |\n| --- | --- | --- | --- |")
    for title, is_misheard in (("A listed name", False), ("A misheard name", True)):
        plain, first, again = [], [], []
        for _ in range(_LISTS):
            names = [_name(model.domain.language, rng) for _ in range(_NAMES)]
            said = [name[: -1 if is_misheard else None] for name in rng.sample(names, _REQUESTS)]
            texts = [template.format(name) for name in said]
            plain.append(
                _milliseconds(model, template.format(_name(model.domain.language, rng)), None)
            )
            # As from JSON, each request's strings are new objects.
            lists = ({slot: [name.encode().decode() for name in names]} for _ in texts)
            times = [_milliseconds(model, *each) for each in zip(texts, lists, strict=True)]
            first.append(times[0])
            again += times[1:]
        print(f"| {title} | {median(plain):.1f} | {median(first):.1f} | {median(again):.1f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
