"""Symbol tables (`words.txt`), and the marks that decoders write where there is no word."""

import re
from collections.abc import Iterable

from slu.errors import InputError
from slu.files import PathLike, read_lines, write_lines
from slu.graph.wordgraph import EPSILON

_MARK = re.compile(
    r"(\\*)(?:<(?:eps|/?s|sil)>|!(?:null|enter|exit|sil|sent_start|sent_end)|\*delete\*|#\d+"
    r"|\[\w+\]|\+\+\w+\+\+)",
    re.IGNORECASE,
)


def to_word(symbol: str) -> str:
    """Return a symbol's word, or epsilon for a mark. A backslash makes a mark a word."""
    if mark := _MARK.fullmatch(symbol):
        return symbol[1:] if mark[1] else EPSILON
    return symbol


def to_symbol(word: str) -> str:
    return f"\\{word}" if _MARK.fullmatch(word) else word or "<eps>"


class Symbols(dict[str, str]):
    """Words by their ids, as text. With no table, lattices hold the words themselves."""

    def __init__(self, path: PathLike | None) -> None:
        self.path = path
        for number, line in read_lines(path) if path else ():
            fields = line.split()
            if len(fields) != 2 or not re.fullmatch("[0-9]{1,10}", fields[1]):
                raise InputError(f"{path}:{number}: expected a word and its number.")
            if self.setdefault(str(int(fields[1])), to_word(fields[0])) != to_word(fields[0]):
                raise InputError(f"{path}:{number}: two words have the id {fields[1]}.")
        self["0"] = EPSILON

    def __missing__(self, label: str) -> str:
        if not label.isdecimal():
            return self.setdefault(label, to_word(label))
        if not self.path:
            raise InputError(
                f"the word id {label} needs a symbol table. "
                "Put words.txt beside the lattices, or name it with --words."
            )
        raise InputError(f"the word id {label} is not in {self.path}. Use the decoder's own table.")


def write_symbols(path: PathLike, words: Iterable[str]) -> None:
    write_lines(path, (f"{to_symbol(word)} {index}" for index, word in enumerate(words)))
