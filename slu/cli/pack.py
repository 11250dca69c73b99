"""Copy a trained system into a model directory that can be moved anywhere."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError, suggest
from slu.experiment.description import Description


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM_DIR", type=Path, help="exp/slu/SYSTEM/seedN")
    parser.add_argument("input", metavar="INPUT", help="the input whose tuning parse will use")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)


def run(args: Namespace) -> None:
    description = Description.read(args.system)
    if args.input not in description.inputs:
        raise InputError(f"no input '{args.input}'. {suggest(args.input, description.inputs)}")
    if (args.output / "model.json").exists():
        raise InputError(f"{args.output} already holds a model. Move it, or name another place.")
    description.inputs = {args.input: description.inputs[args.input]}
    leave = shutil.ignore_patterns(".*", "decode_*", "*.log", "model.json")
    shutil.copytree(args.system, args.output, ignore=leave, dirs_exist_ok=True)
    description.write(args.output)
