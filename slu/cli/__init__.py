"""The `slu` program. A command is a module here with `add_arguments` and `run`."""

import argparse
import atexit
import gc
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from slu import __version__
from slu.errors import InputError, suggest
from slu.messages import Formatter

COMMANDS = {
    "parse": "understand sentences with a packed model",
    "compile": "compile a packed model's kernels, so that it starts at once",
    "suggest": "pick the logged utterances that are most worth labelling",
    "read-value": "read numbers, dates, times, durations or codes",
    "validate": "report every fault of a data directory",
    "fix": "mend a data directory, keeping a backup",
    "score": "F1, accuracy and frame-slot error rate of a semantic table",
    "wer": "word or character error rate of a text table",
    "recover": "error elimination on a semantic table",
    "graph": "build or import word graphs",
    "best-path": "the most probable sentence of each word graph",
    "rover": "combine hypotheses by voting",
    "draw": "one utterance's word and concept graphs, as SVG",
    "compare": "test whether two decodes differ significantly",
    "new": "write a new recipe that runs as it stands",
    "step": "run a command if its output is missing or stale",
    "job": "run jobs with Kaldi's contract",
}
STEPS = {
    "prepare": "make data directories from a corpus",
    "merge-data": "merge several prepared corpora into one",
    "configure": "turn run.sh's options into variables and settings files",
    "plan": "take the next job array off a queue of steps",
    "task": "run one job of an array",
    "make-graphs": "build the word graphs of one input and set",
    "fetch-model": "copy a recogniser, text encoder or voice from Hugging Face",
    "synthesise": "speak a set's text in varied voices",
    "add-noise": "mix a noise into a set's recordings",
    "digest-recordings": "record the contents of the files that a wav.scp names",
    "make-fbank": "compute filterbanks and CMVN statistics",
    "merge-fbank": "join the shards of filterbanks",
    "make-tokens": "list a recogniser's characters or sentencepiece units",
    "train-asr": "train or fine-tune an ESPnet recogniser",
    "finetune-asr": "fine-tune a Hugging Face recogniser",
    "train-lm": "train an LSTM language model",
    "train-bias": "collect the sentences of the domain's class trigram model",
    "make-source": "join a recogniser with its language models, and tune their weights",
    "recognise": "write a set's n-best lists",
    "merge-nbest": "join the shards of n-best lists",
    "make-rescorer": "tune the weights of rescoring",
    "rescore": "rescore a set's n-best lists",
    "dump-encoder": "write a set's acoustic features",
    "put-back": "write the sentences that were held out of train",
    "describe-system": "tell train_slu.sh what a system is built from",
    "train-embeddings": "train a bidirectional language model for its embeddings",
    "train-tagger": "train a tagger's network",
    "train-system": "build a system, and tune it on the validation set",
    "decode": "understand a set with a system",
    "merge-decodes": "join the shards of a decode",
    "report": "score every decode of a run",
    "best-system": "name the system, seed and input that do best on valid",
    "pack": "copy a system into a model directory",
}


def _usage() -> str:
    lines = ["usage: slu COMMAND [ARGUMENTS]   (slu COMMAND --help tells more)"]
    for title, commands in (("commands", COMMANDS), ("steps that run.sh calls", STEPS)):
        lines += ["", f"{title}:", *(f"  {name:<19}{text}" for name, text in commands.items())]
    return "\n".join(lines)


def dispatch(argv: Sequence[str]) -> int:
    """Run one command in this process."""
    name, known = argv[0], COMMANDS | STEPS
    if name not in known:
        raise InputError(f"there is no command '{name}'. {suggest(name, known)}")
    module = importlib.import_module(f"slu.cli.{name.replace('-', '_')}")
    parser = argparse.ArgumentParser(f"slu {name}", description=module.__doc__, allow_abbrev=False)
    module.add_arguments(parser)
    intermixed = getattr(module, "INTERMIXED", False)
    arguments = (parser.parse_intermixed_args if intermixed else parser.parse_args)(argv[1:])
    return int(module.run(arguments) or 0)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="surrogateescape")
    if not argv or argv[0] in ("-h", "--help", "--version"):
        print(f"slu {__version__}" if "--version" in argv else _usage())
        return 0 if argv else 2
    # Tables are millions of small objects with no cycles, which the collector would keep walking.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter())
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("slu").setLevel(logging.INFO)
    try:
        return dispatch(argv)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
    print(f"slu {argv[0]}: error: {message}", file=sys.stderr)
    return 1
