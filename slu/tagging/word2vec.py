"""Embeddings in word2vec's formats: text, with or without its header, or binary (`.bin`)."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from slu.domain.text import fold
from slu.errors import InputError
from slu.files import decode, write_lines

type Vectors = dict[str, NDArray[np.float32]]

# The sentence edge of our own language model. A file that has it was made from training text.
EDGE_WORD = "<edge>"
# Files list frequent words first. The rest would only swell the packed model.
MOST_VECTORS = 100_000
# Vectors are scaled to this spread, which suits the trainer's learning rate.
_SPREAD = 0.25


def _text_entries(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    with path.open("rb") as stream:
        for number, line in enumerate(stream, 1):
            fields = line.removeprefix(b"\xef\xbb\xbf").split()
            if fields and not (number == 1 and len(fields) == 2 and fields[0].isdigit()):
                try:
                    vector = np.array(fields[1:], np.float32)
                except ValueError:
                    raise InputError(
                        f"{path}:{number}: expected a word and then numbers."
                    ) from None
                yield decode(fields[0], path), vector


def _binary_entries(path: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    with path.open("rb") as stream:
        try:
            count, size = map(int, stream.readline(100).split())
            for _ in range(count):
                word = b"".join(islice(iter(lambda: stream.read(1), b" "), 1000)).strip()
                yield word.decode(errors="replace"), np.frombuffer(stream.read(4 * size), "<f4")
        except ValueError:
            raise InputError(f"{path}: this is not a whole binary word2vec file.") from None


def read_vectors(path: Path, size: int) -> Vectors:
    entries = _binary_entries(path) if path.suffix == ".bin" else _text_entries(path)
    vectors: Vectors = {}
    for word, vector in islice(entries, MOST_VECTORS):
        if len(vector) != size or not np.isfinite(vector).all():
            raise InputError(
                f"{path}: '{word}' needs {size} finite numbers and has {len(vector)}. "
                "Set embedding_size to the file's size."
            )
        vectors.setdefault(fold(word), vector)
    if not vectors:
        raise InputError(f"{path} holds no vectors.")
    scale = np.float32(_SPREAD / max(1e-9, float(np.std(list(vectors.values())))))
    return {word: vector * scale for word, vector in vectors.items()}


def write_vectors(path: Path, words: list[str], matrix: NDArray[np.float32]) -> None:
    rows = (
        " ".join([word, *(f"{x:.5f}" for x in row)])
        for word, row in zip(words, matrix.tolist(), strict=True)
    )
    write_lines(path, [f"{len(words)} {matrix.shape[1]}", *rows])
