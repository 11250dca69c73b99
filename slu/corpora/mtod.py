"""The Multilingual Task-Oriented Dialog data (Schuster et al., 2019), in its TSV form."""

import json
from collections.abc import Iterator
from pathlib import Path

from slu.corpora.conll import tagged_turn
from slu.corpora.datadir import Corpus, Turn
from slu.domain.items import DEFAULT_ACT, Item
from slu.domain.tags import Span, to_tags
from slu.errors import InputError
from slu.files import read_lines

_SETS = {"train": "train", "dev": "eval", "test": "test"}


def _spans(slots: str, text: str, words: list[str]) -> list[Span]:
    """Return the slots' token spans. Tokens are found in the text, as their offsets vary."""
    lower, places, end = text.lower(), [], 0
    for word in words:
        found = lower.find(word.lower(), end)
        start, end = (found, found + len(word)) if found >= 0 else (end, end)
        places.append((start, max(end, start + 1)))
    spans: list[Span] = []
    annotations = (slot.split(":", 2) for slot in slots.split(",") if slot)
    for first, last, name in sorted((int(a), int(b), name) for a, b, name in annotations):
        free = range(spans[-1].end if spans else 0, len(words))
        if inside := [i for i in free if places[i][0] < last and places[i][1] > first]:
            spans.append(Span(inside[0], inside[-1] + 1, Item(DEFAULT_ACT, name)))
    return spans


def _turns(path: Path, set_name: str) -> Iterator[Turn]:
    for number, line in read_lines(path):
        try:
            intent, slots, text, _, tokenised = line.split("\t")
            tokens = json.loads(tokenised)["tokenizations"][0]["tokens"]
            words = [word for token in tokens for word in token.split()]
            tags = to_tags(_spans(slots, text, words), len(words))
        except (ValueError, LookupError):
            raise InputError(f"{path}:{number}: expected MTOD's five columns.") from None
        yield tagged_turn(f"{set_name}{number:06}", words, tags, [Item(intent)])


def read(root: Path, language: str = "es", domain: str = "") -> Corpus:
    """Read one language. `domain` keeps only the intents of alarm, reminder or weather."""
    sets = {}
    for name, stem in _SETS.items():
        patterns = (f"{stem}-{language}.tsv", f"{stem}-{language}_*.tsv")
        if paths := sorted(path for pattern in patterns for path in root.glob(f"**/{pattern}")):
            turns = _turns(paths[0], name)
            sets[name] = [
                turn for turn in turns if turn.items and turn.items[0].act.startswith(domain)
            ]
    if not sets.get("train"):
        raise InputError(f"{root} has no {domain or 'data'} in {language}/train-{language}.tsv.")
    return Corpus(language, sets)
