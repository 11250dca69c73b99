"""The options with which `slu graph` and `slu rover` name their sources."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from slu.domain.languages import language_code
from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.files import note_input
from slu.graph import sources as readers
from slu.graph.corpus import combine_all, gather, require_effect
from slu.graph.settings import InputSettings
from slu.graph.streams import stream_files
from slu.graph.wordgraph import WordGraph
from slu.schema import convert

_KINDS = {
    "text": ("TABLE", "a table of 1-best sentences"),
    "nbest": ("DIR", "n-best lists in Kaldi's or ESPnet's layout, or any hyps/<source> directory"),
    "ctm": ("FILE", "time-marked words"),
    "lattice": ("FILE", "Kaldi lattices, SLF or an slf.scp; it may be gzipped, - or 'command |'"),
    "sausages": ("TABLE", "confusion networks, as lattice-mbr-decode writes them"),
}
_DETAILS = {
    "words": ("TABLE", "the words.txt of the source before; by default the one beside it"),
    "segments": ("TABLE", "cuts the recordings of the CTM before into utterances"),
    "weight": ("NUMBER", "the votes of the source before, which are 1 by default"),
}
_DETAIL_KINDS = {"words": ("lattice", "sausages"), "segments": ("ctm",)}
_SETTINGS = ("weighting", "score_scale", "gaps", "sound", "acoustic_scale", "lm_scale", "beam")


class _InOrder(Action):
    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, flag: Any = None
    ) -> None:
        if flag[2:] in _KINDS:
            args.sources = [*args.sources, {"kind": flag[2:], "path": value}]
        elif args.sources:
            args.sources[-1][flag[2:]] = value
        else:
            parser.error(f"{flag} goes after the source that it belongs to")


def add_arguments(parser: ArgumentParser) -> None:
    named = parser.add_argument_group("sources, one an option")
    for name, (metavar, text) in (_KINDS | _DETAILS).items():
        named.add_argument(
            f"--{name}", action=_InOrder, dest="sources", default=[], metavar=metavar, help=text
        )
    add = parser.add_argument_group("combination").add_argument
    add("--max-hypotheses", metavar="N", help="read no more than these of each source")
    add("--weighting", choices=["scores", "counts"], help="what a hypothesis's vote is (scores)")
    add("--score-scale", metavar="X", help="multiplies the log scores of n-best lists (1)")
    add("--gaps", choices=["epsilon", "skip"], help="what a gap in the alignment becomes (epsilon)")
    add("--sound", metavar="X", help="from 0 to 1: the discount for aligning like sounds (0)")
    add("--language", help="spells numbers out, and is needed for --sound")
    add("--acoustic-scale", metavar="X", help="for lattices (Kaldi's 0.1; SLF's 1 / lmscale)")
    add("--lm-scale", metavar="X", help="for lattices (1)")
    add("--beam", metavar="X", help="prune paths that are this many nats behind the best")


def _read(source: dict[str, str], settings: InputSettings) -> readers.Source:
    path, words = source["path"], source.get("words")
    for detail, kinds in _DETAIL_KINDS.items():
        if detail in source and source["kind"] not in kinds:
            raise InputError(f"--{detail} has no effect on --{source['kind']}. Remove it.")
    if source["kind"] in _DETAIL_KINDS["words"]:
        # Lattices are useless without the table beside them, whichever one is read now.
        for file in stream_files(path) if path != "-" else ():
            note_input(Path(file).parent / "words.txt")
    if not words and (beside := Path(path).parent / "words.txt").is_file():
        words = str(beside)
    match source["kind"]:
        case "text":
            return readers.read_text_source(path)
        case "ctm":
            return readers.read_ctm_source(path, source.get("segments"))
        case "lattice":
            return readers.read_lattice_source([path], words, settings)
        case "sausages":
            return readers.read_sausage_source(path, words)
    if not Path(path).is_dir():
        raise InputError(f"--nbest takes the directory that holds text and score, not {path}.")
    return readers.read_source(Path(path), settings)


def graphs(args: Namespace, rover: bool) -> Iterator[tuple[str, WordGraph]]:
    """Return the graph of every utterance that some source has."""
    if not args.sources:
        raise InputError(f"give a source: {', '.join(f'--{kind}' for kind in _KINDS)}.")
    if args.sound and not args.language:
        raise InputError("--sound needs --language.")
    named = {f"source {number}": source for number, source in enumerate(args.sources, 1)}
    written = {name: getattr(args, name) for name in _SETTINGS if getattr(args, name)}
    written |= {"nbest": args.max_hypotheses, "rover": rover}
    written["weights"] = {name: source.get("weight", 1) for name, source in named.items()}
    settings = convert(written, InputSettings, "the options")
    sources = {name: _read(source, settings) for name, source in named.items()}
    require_effect(settings, sources)
    keys = sorted({key for source in sources.values() for key in source})
    pronouncer = Pronouncer(language_code(args.language)) if args.language else None
    return combine_all(gather(keys, sources), settings, pronouncer, strict=True)
