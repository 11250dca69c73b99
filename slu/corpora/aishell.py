"""AISHELL-1 (Bu et al., 2017): read Mandarin, for pretraining a recogniser."""

from pathlib import Path

from slu.corpora.datadir import Corpus, Turn
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.kaldi.tables import read_table
from slu.losses import report_loss

_SETS = {"train": "train", "valid": "dev", "test": "test"}


def read(root: Path) -> Corpus:
    root = root / "data_aishell" if (root / "data_aishell").is_dir() else root
    if not (found := sorted(root.glob("transcript/aishell_transcript_v*.txt"))):
        raise InputError(f"{root} has no transcript/aishell_transcript_v0.8.txt.")
    texts = read_table(found[-1])
    sets = {}
    for name, folder in _SETS.items():
        paths = sorted(root.resolve().glob(f"wav/{folder}/*/*.wav"))
        turns = [
            Turn(f"{path.parent.name}_{path.stem}", path.parent.name, text, wav=str(path))
            for path in paths
            if (text := "".join(texts.get(path.stem, "").split()))
        ]
        report_loss(
            len(paths) - len(turns),
            len(paths),
            f"of {name} have no transcript, and are left out",
            f"Check {found[-1]}.",
        )
        if turns:
            sets[name] = turns
    if "train" not in sets:
        raise InputError(f"{root} has no wav/train/. Unpack the speakers' archives in wav/ there.")
    return Corpus("zh", sets, Ontology("zh"))
