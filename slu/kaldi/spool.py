"""Rows by key, kept on disk, so that memory does not grow with a corpus."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter


class Spool[T](Mapping[str, list[T]]):
    """A mapping from each key to its rows, in their given order. Keys are listed sorted."""

    def __init__(self, rows: Iterable[tuple[str, T]]) -> None:
        # With no name, the database is a file that only this process can reach.
        self._base = sqlite3.connect("")
        weakref.finalize(self, self._base.close)
        runs = groupby(rows, itemgetter(0))
        try:
            self._base.execute("create table runs (key text, rows blob)")
            self._base.executemany(
                "insert into runs values (?, ?)",
                ((key, pickle.dumps(list(map(itemgetter(1), run)))) for key, run in runs),
            )
            self._base.execute("create index keys on runs (key)")
        except sqlite3.OperationalError as error:
            raise OSError(
                f"cannot write a temporary file: {error}. Set TMPDIR elsewhere."
            ) from None

    def __getitem__(self, key: str) -> list[T]:
        runs = self._base.execute("select rows from runs where key = ? order by rowid", (key,))
        rows: list[T] = []
        for (run,) in runs:
            rows += pickle.loads(run)
        if not rows:
            raise KeyError(key)
        return rows

    def __contains__(self, key: object) -> bool:
        return bool(self._base.execute("select 1 from runs where key = ?", (key,)).fetchone())

    def __iter__(self) -> Iterator[str]:
        return (key for (key,) in self._base.execute("select distinct key from runs order by key"))

    def __len__(self) -> int:
        return int(self._base.execute("select count(distinct key) from runs").fetchone()[0])


class View[T](Mapping[str, T]):
    """A mapping with the keys of `index`, whose values a subclass reads when they are asked for."""

    index: Mapping[str, object]

    def __contains__(self, key: object) -> bool:
        return key in self.index

    def __iter__(self) -> Iterator[str]:
        return iter(self.index)

    def __len__(self) -> int:
        return len(self.index)
