"""A source: one recogniser's output for each utterance, in any of the formats that are read."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from slu.domain.text import join
from slu.errors import InputError
from slu.files import PathLike, decode, read_json, stream_lines
from slu.graph.ctm import read_ctm
from slu.graph.lattices import read_lattices
from slu.graph.results import read_result
from slu.graph.sausages import parse_sausages
from slu.graph.settings import InputSettings
from slu.graph.slf import is_slf, read_slf
from slu.graph.streams import open_stream
from slu.graph.symbols import Symbols, to_word
from slu.graph.wordgraph import WordGraph
from slu.kaldi.nbest import Hypothesis, NbestLists
from slu.kaldi.spool import Spool, View
from slu.kaldi.tables import parsed_rows, read_rows, read_table, repeated

type Evidence = Sequence[Hypothesis] | WordGraph
type Source = Mapping[str, Evidence]

# A source that joins several corpora's holds `merged/<n>/`, each a source with a table of its
# utterances: the key in the merged set, and the source's own.
MERGED, MERGED_KEYS = "merged", "merged_keys"


def top_text(evidence: Evidence) -> str:
    """Return the best hypothesis, as the recogniser wrote it."""
    if isinstance(evidence, WordGraph):
        return join(evidence.best())
    return evidence[0].text if evidence else ""


class _Spooled(View[Evidence]):
    def __init__(self, rows: Iterable[tuple[str, tuple[str, Evidence]]]) -> None:
        """Store each key's evidence, with the file and line that it was read from."""
        self.index = self._rows = Spool(rows)

    def __getitem__(self, key: str) -> Evidence:
        (_, evidence), *others = self._rows[key]
        if others:
            raise repeated(others[0][0], key)
        return evidence


class _Merged(View[Evidence]):
    def __init__(self, directory: Path, settings: InputSettings | None) -> None:
        self._places: dict[str, tuple[Source, str]] = {}
        for part in sorted(directory.glob(f"*/{MERGED_KEYS}")):
            source = read_source(part.parent, settings)
            keys = read_table(part).items()
            self._places |= {key: (source, own) for key, own in keys if own in source}
        self.index = self._places

    def __getitem__(self, key: str) -> Evidence:
        source, own = self._places[key]
        return source[own]


def read_text_source(path: PathLike) -> Source:
    rows = read_rows(path)
    return _Spooled((key, (f"{path}:{line}", [Hypothesis(text)])) for line, key, text in rows)


def read_ctm_source(path: PathLike, segments: PathLike | None = None) -> Source:
    with open_stream(path) as stream:
        texts = read_ctm(stream_lines(stream, path), path, segments)
        return _Spooled(
            (key, (str(path), [Hypothesis(each)] if isinstance(each, str) else each))
            for key, each in texts
        )


def read_result_source(paths: Iterable[Path]) -> Source:
    """Read one file of JSON for each utterance, which is named by its key."""
    return _Spooled(
        (path.stem, (str(path), read_result(read_json(path), path) or [])) for path in paths
    )


def read_sausage_source(path: PathLike, words: PathLike | None) -> Source:
    seen: set[str] = set()
    look_up = Symbols(words).__getitem__ if words else to_word

    def word_of(symbol: str) -> str:
        seen.add(symbol)
        return look_up(symbol)

    rows = parsed_rows(path, lambda line: parse_sausages(line, word_of))
    source = _Spooled((key, (f"{path}:{line}", graph)) for line, key, graph in rows)
    # Kaldi writes ids. A network of words may hold numbers too, but not numbers alone.
    if not words and seen and all(map(str.isdecimal, seen)):
        raise InputError(
            f"{path} holds word ids, which need a symbol table. "
            "Put words.txt beside it, or name it with --words."
        )
    return source


def _lattices(
    path: PathLike, symbols: Symbols, settings: InputSettings
) -> Iterator[tuple[str, WordGraph]]:
    with open_stream(path) as stream:
        if is_slf(stream.peek(1)):
            name = re.sub(r"(\.(slf|lat|htk))?(\.gz)?$", "", Path(path).name)
            yield from read_slf(decode(stream.read(), path), path, "_".join(name.split()), settings)
        else:
            yield from read_lattices(stream, path, symbols, settings)


def listed_lattice_paths(scp: Path) -> dict[str, Path]:
    """Return the files of an `slf.scp`, by utterance."""
    # A path starts at the list, or as in Kaldi at the recipe that holds data/<set>/hyps/.
    roots = (*scp.absolute().parents[:5], *scp.resolve().parents[:5])
    return {
        key: next((root / name for root in roots if (root / name).is_file()), Path(name))
        for key, name in read_table(scp).items()
    }


def _listed_lattices(scp: Path, settings: InputSettings) -> Iterator[tuple[str, WordGraph]]:
    for key, path in listed_lattice_paths(scp).items():
        try:
            graphs = [graph for _, graph in _lattices(path, Symbols(None), settings)]
        except (InputError, OSError) as error:
            raise InputError(f"{scp}: {key}: {error}") from None
        if len(graphs) != 1:
            raise InputError(f"{scp}: {key}: {path} holds {len(graphs)} lattices. Expected one.")
        yield key, graphs[0]


def read_lattice_source(
    paths: Iterable[PathLike], words: PathLike | None, settings: InputSettings
) -> Source:
    """Read Kaldi archives, SLF files, or lists of SLF files whose names end in `.scp`."""
    symbols = Symbols(words)

    def rows() -> Iterator[tuple[str, tuple[str, Evidence]]]:
        for path in paths:
            if str(path).endswith(".scp"):
                graphs = _listed_lattices(Path(path), settings)
            else:
                graphs = _lattices(path, symbols, settings)
            for key, graph in graphs:
                kept = graph if settings.beam is None else graph.pruned(settings.beam)
                yield key, (str(path), kept)

    return _Spooled(rows())


def _existing(*paths: Path) -> Path | None:
    return next((path for path in paths if path.is_file()), None)


def read_source(path: Path, settings: InputSettings | None = None) -> Source:
    """Read a table of 1-best text, or a `hyps/<source>` directory of any kind."""
    if not path.is_dir():
        return read_text_source(path)
    if (path / MERGED).is_dir():
        return _Merged(path / MERGED, settings)
    words = _existing(path / "words.txt")
    archives = sorted(path.glob("lat.*.gz")) or [
        file for file in [_existing(path / "lat.txt", path / "lat.gz", path / "slf.scp")] if file
    ]
    if archives:
        return read_lattice_source(archives, words, settings or InputSettings())
    if (path / "sausages").is_file():
        return read_sausage_source(path / "sausages", words)
    if (path / "ctm").is_file():
        return read_ctm_source(path / "ctm", _existing(path.absolute().parents[1] / "segments"))
    if (path / "text").is_file() or any(path.glob("**/1best_recog")):
        return NbestLists(path)
    if results := sorted(path.glob("[!.]*.json")):
        return read_result_source(results)
    raise InputError(
        f"{path} holds no hypotheses. Expected text (an n-best list), lat.*.gz or lat.txt with "
        "words.txt, slf.scp, sausages, ctm, or KEY.json from Vosk or Whisper."
    )
