"""CMU's AN4 census recordings: speech and transcripts, with no meanings."""

import re
from collections.abc import Iterator
from pathlib import Path

from slu.corpora.datadir import Corpus, Turn
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.files import read_lines


def _turns(root: Path, path: Path, recordings: dict[str, Path]) -> Iterator[Turn]:
    for number, line in read_lines(path):
        if not (match := re.fullmatch(r"(.*)\(((\w+)-(\w+)-\w+)\)", line)):
            raise InputError(f"{path}:{number}: expected the words, then (an251-fash-b).")
        words, name, prompt, speaker = match.groups()
        if name not in recordings:
            raise InputError(f"{path}:{number}: there is no {name}.wav under {root / 'wav'}.")
        text = " ".join(re.sub("</?s>", "", words).lower().split())
        speaker = speaker.ljust(5, "0")
        yield Turn(f"{speaker}_{prompt}", speaker, text, wav=str(recordings[name]))


def read(root: Path) -> Corpus:
    if not (found := sorted(root.glob("**/etc/an4_train.transcription"))):
        raise InputError(f"{root} has no etc/an4_train.transcription.")
    root = found[0].parent.parent.resolve()
    recordings = {
        path.stem: path
        for suffix in ("sph", "flac", "wav")
        for path in root.glob(f"wav/**/*.{suffix}")
    }
    sets = {
        name: list(_turns(root, root / f"etc/an4_{name}.transcription", recordings))
        for name in ("train", "test")
    }
    return Corpus("en", sets, Ontology("en"))
