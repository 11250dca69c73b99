"""CATSLU (Zhu et al., 2019), in the release's layout or the simpler one without ids."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu.corpora.datadir import Corpus, Turn
from slu.domain.items import Item
from slu.domain.ontology import Ontology, OntologyFile, SlotFile
from slu.errors import InputError
from slu.files import read_json
from slu.kaldi.nbest import Hypothesis
from slu.schema import convert

DOMAINS = ("map", "music", "weather", "video")
_FILES = {"train": "train.json", "dev": "development.json", "test": "test.json"}
_MARKS = re.compile(r"\((noise|side|unknown|dialect|robot)\)")
_NO_HYPOTHESIS = ("null", "Input-Asr-None")
_UNSPOKEN = "dontcare"


class _Utterance(msgspec.Struct):
    asr_1best: str | None = None
    manual_transcript: str | None = None
    semantic: list[list[str | None]] | None = None
    wav_id: str | None = None


class _Dialogue(msgspec.Struct):
    utterances: list[_Utterance]


def _find(root: Path, domain: str, name: str) -> Path | None:
    folders = [f"{release}data/{domain}" for release in ("", "catslu_traindev/", "catslu_test/")]
    folders += [domain, f"../catslu_test/data/{domain}", *(["."] if root.name == domain else [])]
    return next((path for folder in folders if (path := root / folder / name).is_file()), None)


def _turns(path: Path, set_name: str) -> Iterator[Turn]:
    dialogues = convert(read_json(path), list[_Dialogue | list[_Utterance]], path)
    audios = path.parent.resolve() / "audios"
    for number, dialogue in enumerate(dialogues, 1):
        speaker = f"{set_name}{number:05}"
        utterances = dialogue if isinstance(dialogue, list) else dialogue.utterances
        for position, utterance in enumerate(utterances, 1):
            turn = Turn(f"{speaker}_{position:03}", speaker)
            if utterance.manual_transcript is not None:
                turn.text = _MARKS.sub("", utterance.manual_transcript)
            if utterance.semantic is not None:
                parts = ([(part or "").strip() for part in item] for item in utterance.semantic)
                turn.items = [Item(act, *(part or None for part in rest)) for act, *rest in parts]
            hypothesis = utterance.asr_1best or ""
            turn.hyps["given"] = [
                Hypothesis("" if hypothesis in _NO_HYPOTHESIS else _MARKS.sub("", hypothesis))
            ]
            if utterance.wav_id and audios.is_dir():
                turn.wav = str(audios / f"{utterance.wav_id}.wav")
            yield turn


def _ontology(path: Path) -> Ontology:
    written = read_json(path)
    listed = written["slots"].get("informable", written["slots"])
    slots: dict[str, SlotFile | None] = dict.fromkeys(written["slots"].get("requestable", []))
    for name, values in listed.items():
        is_list = isinstance(values, list)
        slots[name] = SlotFile(
            values, unspoken=[_UNSPOKEN] if is_list and _UNSPOKEN in values else []
        )
    return Ontology.resolve(OntologyFile("zh", list(written["acts"]), slots), path)


def read(root: Path, domain: str = "map") -> Corpus:
    if domain not in DOMAINS:
        raise InputError(f"CATSLU has no domain '{domain}'. Choose from: {', '.join(DOMAINS)}.")
    paths = {name: path for name, file in _FILES.items() if (path := _find(root, domain, file))}
    ontology = _find(root, domain, "ontology.json")
    if "train" not in paths or not ontology:
        raise InputError(f"{root} has no data/{domain}/train.json with an ontology.json beside it.")
    sets = {name: list(_turns(path, name)) for name, path in paths.items()}
    return Corpus("zh", sets, _ontology(ontology))
