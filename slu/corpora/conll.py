"""CoNLL/IOB files: a token and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mode

from slu.corpora.datadir import Corpus, Turn
from slu.corpora.setfiles import find_sets
from slu.domain.items import Item, parse_items
from slu.domain.tags import to_spans, to_tags
from slu.domain.text import join
from slu.errors import InputError
from slu.files import read_text

SUFFIXES = (".conll", ".conllu", ".iob", ".bio", ".txt", ".tsv")
_TAG = re.compile(r"O|[BIESLU]-\S+")
_INTENT = re.compile(r"#\s*intent\s*[:=](.*)")


def tagged_turn(key: str, words: list[str], tags: list[str], others: list[Item]) -> Turn:
    """Return a turn whose items are `others` and those of its tagged spans."""
    spans = to_spans(tags)
    items = [*others, *(label.with_value(join(words[start:end])) for start, end, label in spans)]
    return Turn(key, key, " ".join(words), items, tags=to_tags(spans, len(words)))


def _columns(line: str) -> list[str]:
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    return cells if len(cells) > 1 and _TAG.fullmatch(cells[-1]) else line.split()


def _spread(tag: str, count: int) -> list[str]:
    """Return the tags of the words of one token."""
    if count == 1 or tag == "O":
        return [tag] * count
    return [("B" if tag[0] in "BSU" else "I") + tag[1:], *[f"I{tag[1:]}"] * (count - 1)]


def _turns(path: Path, set_name: str) -> Iterator[Turn]:
    words: list[str] = []
    tags: list[str] = []
    intents: list[Item] = []
    count, lines = 0, read_text(path).split("\n")
    rows = [_columns(line) for line in lines if line.strip() and not line.startswith("#")]
    numbered = all(len(row) > 2 and row[0].isdecimal() for row in rows)
    width = mode(map(len, rows)) if rows else 0
    for number, line in enumerate([*lines, ""], 1):
        columns = _columns(line)
        tag = "O" if columns[-1:] == ["NoLabel"] else "".join(columns[-1:])
        try:
            if not columns and words:
                count += 1
                yield tagged_turn(f"{set_name}{count:06}", words, tags, intents)
                words, tags, intents = [], [], []
            elif intent := _INTENT.match(line):
                intents = parse_items(intent[1])
            elif not columns or columns[0] == "-DOCSTART-" or re.match(r"#\s*\w+\s*[:=]", line):
                continue
            elif len(columns) > 1 and _TAG.fullmatch(tag):
                if len(columns) != width:
                    raise InputError(
                        f"this line has {len(columns)} columns, and most have {width}. If a token "
                        "has a space in it, put tabs between the columns."
                    )
                words += (own := columns[numbered].split())
                tags += _spread(tag, len(own))
            elif not line.startswith("#"):
                raise InputError("expected a token and then its tag: O, B-slot or I-slot.")
        except InputError as error:
            raise InputError(f"{path}:{number}: {error}") from None


def read_files(files: Mapping[str, Path]) -> dict[str, list[Turn]]:
    return {name: list(_turns(path, name)) for name, path in files.items()}


def read(root: Path, language: str = "en") -> Corpus:
    return Corpus(language, read_files(find_sets(root, SUFFIXES)))
