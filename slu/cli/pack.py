"""Copy a trained system into a model directory that can be moved anywhere."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
import numpy as np

from slu.asr.settings import FRONT_END, FrontEndSettings
from slu.cli import arguments
from slu.errors import InputError, suggest
from slu.files import write_json
from slu.kaldi.archives import read_vectors
from slu.packed.description import Description

_LEFT_OUT = shutil.ignore_patterns(
    ".stamp.json", ".*.partial", ".*.lock", ".*.tmp", "decode_*", "*.log", "model.json"
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM_DIR", type=Path, help="exp/slu/SYSTEM/seedN")
    parser.add_argument("input", metavar="INPUT", help="the input whose tuning parse will use")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--listener", metavar="JSON", help="which recognisers to pack too")
    parser.add_argument("--sources", type=Path, default="exp/sources", help="holds them")
    parser.add_argument("--encoder", type=Path, help="the training set's acoustic features")


def _pack_listener(args: Namespace) -> None:
    settings, file = arguments.settings(args.listener, FrontEndSettings), args.output / FRONT_END
    for name in settings.directories():
        shutil.copytree(args.sources / name, file.with_name(name), ignore=_LEFT_OUT)
    if args.encoder:
        vectors = read_vectors(args.encoder / "feats.scp")
        mean = np.asarray(sum(vectors.values())) / len(vectors)
        settings = msgspec.structs.replace(settings, mean=mean.tolist())
    write_json(file, msgspec.to_builtins(settings))


def run(args: Namespace) -> None:
    description = Description.read(args.system)
    if args.input not in description.inputs:
        raise InputError(f"no input '{args.input}'. {suggest(args.input, description.inputs)}")
    if (args.output / "model.json").exists():
        raise InputError(f"{args.output} already holds a model. Move it, or name another place.")
    description.inputs = {args.input: description.inputs[args.input]}
    shutil.copytree(args.system, args.output, ignore=_LEFT_OUT, dirs_exist_ok=True)
    if args.listener:
        _pack_listener(args)
    description.write(args.output)
