"""The second Dialog State Tracking Challenge (Henderson, Thomson and Williams, 2014)."""

import lzma
import math
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import msgspec

from slu.corpora.datadir import Corpus, Turn
from slu.domain.items import Item
from slu.domain.ontology import Ontology, Slot
from slu.errors import InputError
from slu.graph.sausages import format_sausages
from slu.graph.symbols import to_word
from slu.kaldi.nbest import Hypothesis

_ONTOLOGY = "ontology_dstc2.json"
_WANTED = re.compile(rf"log\.json|label\.json|dstc2_(train|dev|test)\.flist|{_ONTOLOGY}")
_DONT_CARE = ("dontcare",)
# Transcripts and recognisers spell these differently, and mark what is no word.
_SPELLING = {
    word.replace("'", ""): word
    for word in "i'm i'd i've don't doesn't didn't can't isn't what's that's there's".split()  # noqa: SIM905
} | {"center": "centre"}
_MARKS = frozenset(["noise", "sil", "tv_noise", "unintelligible"])
# The confusion networks list thousands of words that have no real probability.
_LEAST_LOG_SHARE = -15


class _Act(msgspec.Struct):
    act: str
    slots: list[tuple[str, str | int]]


class _Hypothesis(msgspec.Struct):
    text: str = msgspec.field(name="asr-hyp")
    score: float


class _Arc(msgspec.Struct):
    word: str
    score: float


class _Column(msgspec.Struct):
    arcs: list[_Arc]


class _Recognised(msgspec.Struct, rename="kebab"):
    asr_hyps: list[_Hypothesis] = []
    cnet: list[_Column] | None = None


class _Input(msgspec.Struct):
    live: _Recognised
    batch: _Recognised = msgspec.field(default_factory=_Recognised)


class _Output(msgspec.Struct, rename="kebab"):
    dialog_acts: list[_Act] = []


class _LoggedTurn(msgspec.Struct):
    input: _Input
    output: _Output


class _Log(msgspec.Struct, rename="kebab"):
    caller_id: str
    turns: list[_LoggedTurn]


class _Semantics(msgspec.Struct):
    json: list[_Act]


class _LabelledTurn(msgspec.Struct):
    transcription: str
    semantics: _Semantics


class _Labels(msgspec.Struct):
    turns: list[_LabelledTurn]


class _Ontology(msgspec.Struct):
    requestable: list[str]
    informable: dict[str, list[str]]


def _files(root: Path) -> Iterator[tuple[PurePosixPath, bytes]]:
    """Yield the files that are needed, from a tree or from archives, without unpacking."""
    for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
        if _WANTED.fullmatch(path.name):
            yield PurePosixPath(path), path.read_bytes()
        elif re.fullmatch(r"[^.].*\.(tar(\.\w+)?|tgz)", path.name):
            try:
                with tarfile.open(path) as archive:
                    for member in archive:
                        name = PurePosixPath(member.name)
                        wanted = member.isfile() and _WANTED.fullmatch(name.name)
                        if wanted and (stream := archive.extractfile(member)):
                            yield name, stream.read()
            except (tarfile.TarError, EOFError, zlib.error, lzma.LZMAError):
                raise InputError(f"{path} is cut short or damaged. Download it again.") from None


def _decode[T](path: PurePosixPath, data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{path} is not as in the DSTC2 release: {error}.") from None


def _clean(text: str) -> str:
    return " ".join(_SPELLING.get(word, word) for word in text.split() if word not in _MARKS)


def _items(acts: Iterable[_Act]) -> list[Item]:
    items = []
    for act in acts:
        items += [
            Item(act.act, str(value)) if slot == "slot" else Item(act.act, slot, str(value))
            for slot, value in act.slots
        ] or [Item(act.act)]
    return items


def _sausages(network: list[_Column]) -> str:
    columns = (
        [
            (_clean(to_word(arc.word)), math.exp(arc.score))
            for arc in column.arcs
            if arc.score > _LEAST_LOG_SHARE
        ]
        for column in network
    )
    return format_sausages(column for column in columns if any(word for word, _ in column))


def _turns(call: str, log: _Log) -> Iterator[Turn]:
    for index, logged in enumerate(log.turns):
        turn = Turn(f"{call}_{index:03}", log.caller_id, context=_items(logged.output.dialog_acts))
        for name, recognised in (("live", logged.input.live), ("batch", logged.input.batch)):
            hypotheses = [Hypothesis(_clean(each.text), each.score) for each in recognised.asr_hyps]
            turn.hyps[name] = hypotheses
        turn.tables["hyps/cnet/sausages"] = _sausages(logged.input.batch.cnet or [])
        yield turn


def _ontology(written: _Ontology, train: Iterable[Turn]) -> Ontology:
    """Return the release's ontology, with the `this` and `dontcare` that its labels use."""
    slots = {
        name: Slot(tuple(values), unspoken=_DONT_CARE)
        for name, values in written.informable.items()
    }
    slots |= {name: Slot() for name in written.requestable if name not in slots}
    slots["this"] = Slot(unspoken=_DONT_CARE)
    acts = {item.act for turn in train for item in turn.items or ()}
    return Ontology("en", sorted(acts), slots)


def read(root: Path) -> Corpus:
    """Read an archive of the release, or a folder of archives or of their contents."""
    calls: dict[str, list[Turn]] = {}
    labels: dict[str, _Labels] = {}
    lists: dict[str, list[str]] = {}
    ontology = None
    for path, data in _files(root):
        call = path.parent.name
        if path.name == "log.json":
            calls[call] = list(_turns(call, _decode(path, data, _Log)))
        elif path.name == "label.json":
            labels[call] = _decode(path, data, _Labels)
        elif path.name == _ONTOLOGY:
            ontology = _decode(path, data, _Ontology)
        else:
            listed = data.decode(errors="replace").split()
            lists[path.stem.removeprefix("dstc2_")] = [PurePosixPath(each).name for each in listed]
    if not ontology or "train" not in lists:
        raise InputError(
            f"{root} does not hold dstc2_traindev.tar.gz, or scripts/config/ and data/ from it."
        )
    sets: dict[str, list[Turn]] = {}
    for name, listed in lists.items():
        # One archive may list the calls of the other.
        if name != "train" and not any(call in calls for call in listed):
            continue
        for call in listed:
            if (
                call not in calls
                or call not in labels
                or len(calls[call]) != len(labels[call].turns)
            ):
                raise InputError(f"{root}: the {name} call {call} lacks its log or its labels.")
            for turn, label in zip(calls[call], labels[call].turns, strict=True):
                turn.text, turn.items = _clean(label.transcription), _items(label.semantics.json)
                sets.setdefault(name, []).append(turn)
    return Corpus("en", sets, _ontology(ontology, sets.get("train", ())))
