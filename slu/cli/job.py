"""Run jobs with Kaldi's contract, here or on Slurm.

Options: --gpu N, --mem 4G, --num-threads N, --num-nodes N, --max-jobs-run N. With --config
conf/slurm.conf the jobs go to Slurm, and any option that the file defines is allowed.
"""

import signal
from argparse import REMAINDER, ArgumentParser, Namespace
from pathlib import Path

from slu.errors import InputError, suggest
from slu.kaldi.jobs import Jobs, run_locally
from slu.kaldi.slurm import run_on_slurm

_LOCAL_OPTIONS = ("gpu", "mem", "num-threads", "num-nodes", "max-jobs-run", "config")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "slu job [options] [JOB=1:N] LOG COMMAND..."
    # The options are Kaldi's, and a configuration file may define more, so `Jobs` reads them.
    parser.prefix_chars = "\0"
    parser.add_argument("words", nargs=REMAINDER, help="JOB is replaced in the log and the command")
    parser.set_defaults(show_help=parser.print_help)


def run(args: Namespace) -> None:
    if args.words[:1] in (["-h"], ["--help"]):
        args.show_help()
        return
    jobs = Jobs.parse(args.words)
    jobs.require_own_logs()
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, signal.default_int_handler)
    if config := jobs.options.pop("config", None):
        run_on_slurm(jobs, Path(config))
        return
    for name in (name.replace("_", "-") for name in jobs.options):
        if name not in _LOCAL_OPTIONS:
            raise InputError(f"unknown option --{name}. {suggest(name, _LOCAL_OPTIONS)}")
    run_locally(jobs)
