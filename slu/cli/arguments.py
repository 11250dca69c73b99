"""Arguments that several steps share."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.errors import InputError
from slu.schema import convert


def settings[T](text: str, kind: type[T]) -> T:
    try:
        return convert(json.loads(text), kind, "the settings")
    except json.JSONDecodeError:
        raise InputError("give the settings as a JSON object, such as '{}'.") from None


def add_workspace(parser: ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, default="data", help="holds the sets and lang/")
    parser.add_argument("--graphs", type=Path, default="exp/graphs", help="holds INPUT/SET/")
    parser.add_argument("--encoder", type=Path, help="holds SET/feats.scp, for acoustic features")
    parser.add_argument("--device", default="cpu")


def workspace(args: Namespace) -> Workspace:
    return Workspace(args.data, args.graphs, args.encoder)


def training(args: Namespace, seed: int) -> Training:
    return Training(Domain.load(args.data / "lang"), workspace(args), seed, args.device)
