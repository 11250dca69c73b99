"""Write a new recipe that runs as it stands, anywhere."""

import re
import shlex
import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError
from slu.files import write_lines
from slu.installation import ROOT

_PATH = """# The installation of slu that this recipe uses. Change both lines if it moves.
export SLU_ROOT={root}
export SLU_ENV={environment}
own_steps=$(cd "$(dirname "${{BASH_SOURCE[0]:-$0}}")" && pwd)/local
export PATH=$SLU_ENV/bin:$own_steps:$SLU_ROOT/local:$PATH"""


def add_arguments(parser: ArgumentParser) -> None:
    recipes = sorted(path.parent.name for path in ROOT.glob("egs/*/run.sh"))
    parser.add_argument("directory", metavar="DIR", type=Path)
    parser.add_argument("--like", choices=recipes, default="template", help="the recipe to copy")
    parser.add_argument(
        "--from",
        dest="source",
        metavar="FILE_OR_FOLDER",
        type=Path,
        help="a domain written for Rasa, Snips, Alexa, Rhino or Home Assistant",
    )
    parser.add_argument("--language", help="that of --from, if its files do not say")
    parser.add_argument("--audio", action="store_true", help="add a pretrained recogniser")


def _imported(args: Namespace) -> tuple[list[str], list[str]]:
    if not args.source:
        if args.language:
            raise InputError("--language goes with --from. Otherwise edit domain.yaml.")
        return [], []
    if args.like != "template":
        raise InputError("give --from or --like, not both.")
    from slu.importing.toolkits import import_domain

    return import_domain(args.source, args.language)


def run(args: Namespace) -> None:
    target: Path = args.directory
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is not empty. Name a new directory.")
    lines, notes = _imported(args)
    settings = (ROOT / "egs" / args.like / "conf/recipe.yaml").read_text(encoding="utf-8")
    if args.audio and re.search("(?m)^(asr|include):", settings):
        raise InputError(f"the recipe {args.like} has its own audio settings. Leave out --audio.")
    source = ROOT / "egs" / args.like
    made = ("data", "downloads", "dump", "exp", "old", "RESULTS.md")
    for path in source.rglob("*"):
        name = path.relative_to(source)
        if path.is_file() and name.parts[0] not in made and not name.parts[0].startswith("."):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target / name)
    if args.audio:
        audio = (ROOT / "conf/pretrained_audio.yaml").read_text(encoding="utf-8")
        write_lines(target / "conf/recipe.yaml", [settings, audio.rstrip()])
    if lines:
        write_lines(target / "domain.yaml", lines)
    shutil.copyfile(ROOT / "conf/slurm.conf", target / "conf/slurm.conf")
    queues = (ROOT / "cmd.sh").read_text().replace("$SLU_ROOT/conf/", "conf/")
    write_lines(target / "cmd.sh", queues.splitlines())
    places = {"root": shlex.quote(str(ROOT)), "environment": shlex.quote(sys.prefix)}
    write_lines(target / "path.sh", [_PATH.format(**places)])
    shutil.copyfile(ROOT / "run.sh", target / "run.sh")
    (target / "run.sh").chmod(0o755)
    script = shlex.quote(str(target.absolute() / "run.sh"))
    if notes:
        print("Not carried over as it was:", *notes, sep="\n- ")
    print(f"Wrote {target}. Read its README.md, or run it:\n  {script}")
