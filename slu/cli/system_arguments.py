"""Arguments that the steps of SLU training share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from slu.cli import arguments
from slu.experiment.config import System, load_config
from slu.graph.settings import SIMULATED, TRANSCRIPT
from slu.installation import ROOT
from slu.schema import read_yaml

if TYPE_CHECKING:
    from slu.corpora.utterances import Training


def add_system(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "an entry of the catalogue; by default the linker's")


def system(path: Path | None) -> System:
    """Read one catalogue entry. Outside a recipe there is no main input to learn errors from."""
    written = read_yaml(path) if path else {}
    entry = written if written.keys() & {"kind", "base"} else {"base": "linker", **written}
    config, name = load_config(ROOT / "conf", [], {}), f"in {path}"
    found = replace(config, catalogue=config.catalogue | {name: entry}).system(name)
    train_on = (SIMULATED if each == "recognised" else each for each in found.settings.train_on)
    settings = replace(found.settings, train_on=tuple(train_on))
    return found._replace(settings=settings, inputs=found.inputs or [TRANSCRIPT])


def add_training(parser: ArgumentParser) -> None:
    add_system(parser)
    parser.add_argument("lang", metavar="LANG_DIR", type=Path)
    parser.add_argument("train", metavar="TRAIN_DIR", type=Path, help="other sets lie beside it")
    parser.add_argument("valid", metavar="VALID_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--graphs", type=Path, default="exp/graphs", help="holds INPUT/SET/")
    parser.add_argument("--encoder", type=Path, help="holds SET/feats.scp, for acoustic features")
    parser.add_argument("--put-back", type=Path, help="an output of put-back, to learn from too")
    parser.add_argument("--device", default="cpu")


def training(args: Namespace) -> "Training":
    from slu.corpora.utterances import PUT_BACK, Training, Workspace
    from slu.domain.elimination import Domain

    directories = {name: getattr(args, name) for name in ("lang", "train", "valid")}
    directories |= {PUT_BACK: args.put_back} if args.put_back else {}
    workspace = Workspace(args.train.parent, args.graphs, args.encoder, directories)
    whole = Training(Domain.load(args.lang), workspace, args.seed, args.device)
    # An encoder reads past errors by itself, and so gains from them with no list.
    whole.simulates_always = bool(getattr(system(args.config).settings, "encoder", None))
    return whole.restricted(["train"], 0)
