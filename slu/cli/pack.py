"""Copy a trained system into a model directory that can be moved anywhere."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
import numpy as np

from slu import curves
from slu.asr.settings import FRONT_END, HUB_CONFIG, LAYOUT, RESCORED, FrontEndSettings
from slu.cli import arguments, dispatch
from slu.errors import InputError, suggest
from slu.files import write_json
from slu.kaldi.archives import read_vectors
from slu.packed.description import FORMAT, Description
from slu.packed.packages import write_requirements
from slu.schema import read_yaml

_LEFT_OUT = shutil.ignore_patterns(
    ".stamp.json",
    ".*.partial",
    ".*.lock",
    ".*.tmp",
    "decode_*",
    "*.log",
    "model.json",
    curves.FOLDER,
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("system", metavar="SYSTEM_DIR", type=Path, help="exp/slu/SYSTEM/seedN")
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument(
        "--input", help="the input whose tuning parse will use; by default the first"
    )
    arguments.add_config(parser, "the recognisers to choose from: sources, rescore and encoder")
    parser.add_argument("--sources", type=Path, default="exp/sources", help="holds them")
    parser.add_argument("--encoder", type=Path, help="the training set's acoustic features")
    parser.add_argument(
        "--no-weights", action="store_true", help="leave out the float weights that adapting needs"
    )
    parser.add_argument("--compile", action="store_true", help="then run slu compile on it")


def _pack_front_end(args: Namespace, known: FrontEndSettings, description: Description) -> None:
    """Copy the recognisers of the packed input, or else the recipe's last."""
    (tuned,) = description.inputs.values()
    names = [name for name in tuned.settings.sources if name in known.sources] or known.sources[-1:]
    is_acoustic = description.settings.get("acoustic", "none") != "none"
    vectors = read_vectors(args.encoder / "feats.scp") if is_acoustic and known.encoder else {}
    settings = FrontEndSettings(
        names,
        known.rescore if RESCORED in names else None,
        known.encoder if vectors else None,
        (np.asarray(sum(vectors.values())) / len(vectors)).tolist() if vectors else [],
    )
    file = args.output / FRONT_END
    for name in settings.directories():
        if description.format == FORMAT and (args.sources / name / "bias/sentences.json").exists():
            raise InputError(
                f"{args.sources / name} holds training sentences. Redo stages 5 and 6."
            )
        shutil.copytree(args.sources / name, file.with_name(name), ignore=_LEFT_OUT)
    write_json(file, msgspec.to_builtins(settings))


def _drop_weights(model: Path) -> None:
    """Delete the float weights of each network that has an export."""
    for export in model.glob("network*/network.onnx"):
        export.with_name("weights.safetensors").unlink(missing_ok=True)
    for folder in (path.parent for path in model.glob(f"asr/*/model/{LAYOUT}")):
        for path in [folder / HUB_CONFIG, *folder.glob("*.safetensors*")]:
            path.unlink(missing_ok=True)


def run(args: Namespace) -> None:
    description = Description.read(args.system)
    name = args.input or next(iter(description.inputs))
    if name not in description.inputs:
        raise InputError(f"no input '{name}'. {suggest(name, description.inputs)}")
    if (args.output / "model.json").exists():
        raise InputError(f"{args.output} already holds a model. Move it, or name another place.")
    description.inputs = {name: description.inputs[name]}
    shutil.copytree(args.system, args.output, ignore=_LEFT_OUT, dirs_exist_ok=True)
    if args.config and (known := arguments.settings(args.config, FrontEndSettings)).sources:
        _pack_front_end(args, known, description)
    if args.no_weights:
        _drop_weights(args.output)
    if description.format == FORMAT:
        write_requirements(
            args.output, str(read_yaml(args.output / "lang/ontology.yaml")["language"])
        )
    description.write(args.output)
    if args.compile:
        dispatch(["compile", "--text", str(args.output)])
