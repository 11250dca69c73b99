"""Run a command if its output is missing or stale, and say why.

An output is stale if the command or the content of an input has changed. A word of the command
that names a file is an input too, and so are the scripts that such a script names. The command
writes into {out}, a temporary directory that becomes the output when it ends well.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from slu.cli import dispatch
from slu.experiment import queue
from slu.experiment.making import make
from slu.experiment.stamps import Step

_LISTS = {
    "--in": ("inputs", "PATH", "a file or directory that the command reads"),
    "--optional": ("optional", "PATH", "an input that may be missing"),
    "--recordings": ("recordings", "WAV_SCP", "a table whose recordings are inputs"),
    "--settings": ("settings", "YAML", "an input that counts by its values, not by its text"),
    "--key": ("keys", "NAME", "let only these keys of the settings count"),
    "--link": ("links", "NAME", "a file of the output that also appears beside it"),
}
_FLAGS = {
    "training": "{out} outlives a kill, and an old output is kept. The command must resume",
    "keep": "move the old output to old/ even if nobody has changed it",
    "shared": "the output's directory holds other files too, which stay where they are",
    "pinned": "the output holds paths from the command, so moving the recipe makes it stale",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "slu step [--in PATH]... --out DIR [options] -- COMMAND... {out}"
    parser.add_argument("--out", dest="output", required=True, metavar="DIR")
    for flag, (name, metavar, text) in _LISTS.items():
        parser.add_argument(
            flag, dest=name, action="append", default=[], metavar=metavar, help=text
        )
    for name, text in _FLAGS.items():
        parser.add_argument(f"--{name}", action="store_true", help=text)
    parser.add_argument("--version", type=int, default=1, help="raise it to make the output stale")
    parser.add_argument("command", nargs="+", metavar="COMMAND")


def _in_recipe(word: str) -> str:
    """Steps run in the work directory, which --work-dir may have put away from the recipe."""
    if word.startswith(("local/", "conf/", "./local/")) and not os.path.exists(word):  # noqa: PTH110
        own = Path(os.environ.get("SLU_RECIPE", ""), word)
        return str(own) if os.path.exists(own) else word  # noqa: PTH110
    return word


def read_step(args: Namespace) -> Step:
    step = Step(**{name: getattr(args, name) for name in Step.__struct_fields__})
    step.output = os.path.normpath(step.output)
    # A script gives an empty word for an input that its options leave out.
    for name in ("inputs", "optional", "settings"):
        setattr(step, name, [os.path.normpath(path) for path in getattr(step, name) if path])
    return step.map_paths(_in_recipe)


def run(args: Namespace) -> None:
    step = read_step(args)
    if queue.is_dry_run():
        queue.list_stale([step])
    elif queue.next_array([(step, queue.Placement())], 1)[0]:
        make(step, dispatch, "cpu", queue.forced_run())
        queue.show_warnings([step])
