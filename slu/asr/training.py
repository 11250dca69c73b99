"""Training recognisers and language models with ESPnet's trainer."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from slu.asr.checkpoints import (
    CONFIG,
    STATS,
    Checkpoint,
    describe_units,
    read_config,
    write_config,
)
from slu.asr.distributed import rendezvous, train_on_nodes
from slu.asr.tasks import BACKUP, AsrTask, LmTask, mend_checkpoint
from slu.asr.units import TOKENS, Units
from slu.errors import InputError, suggest
from slu.kaldi.archives import Archive
from slu.kaldi.tables import read_table, write_table
from slu.losses import report_loss

_DEFAULTS = {
    "best_model_criterion": [["valid", "loss", "min"]],
    "keep_nbest_models": 1,
    "log_interval": 1000,
    "num_att_plot": 0,
    "num_workers": 0,
    "use_matplotlib": False,
    "use_tensorboard": True,
}
_LONGEST_SECONDS = 120

log = logging.getLogger(__name__)


class Speech(NamedTuple):
    """A directory of features, and the normalised transcripts of the utterances to train on."""

    features: Path
    texts: Mapping[str, str]


class Run(NamedTuple):
    """A training run. `out` is moved to `destination` when it ends. `ngpu` is for each node."""

    out: Path
    destination: Path
    epochs: int
    seed: int = 0
    ngpu: int = 0
    nodes: int = 1


def read_options(path: Path, task: Any) -> dict[str, Any]:
    """Read a training configuration, and refuse a key that ESPnet does not know."""
    config, known = read_config(path), vars(task.get_parser().parse_args([]))
    if unknown := sorted(config.keys() - known.keys()):
        raise InputError(f"{path}: unknown key '{unknown[0]}'. {suggest(unknown[0], known)}")
    return config


def _write_text(directory: Path, rows: Mapping[str, list[int]]) -> None:
    write_table(directory / "text", {key: " ".join(map(str, row)) for key, row in rows.items()})
    write_table(directory / "text_shape", {key: str(len(row)) for key, row in rows.items()})


def _write_speech(directory: Path, sets: Sequence[Speech], units: Units, width: str) -> None:
    places, shapes, rows = {}, {}, {}
    for number, (features, texts) in enumerate(sets, 1):
        frames, originals = (read_table(features / name) for name in ("utt2num_frames", "utt2uniq"))
        archive = Archive(features / "feats.scp")
        longest = _LONGEST_SECONDS * (100 if width else 16000)
        usable = [key for key in archive if 0 < int(frames[key]) <= longest]
        audible = {originals[key] for key in usable}
        transcribed = [key for key, text in texts.items() if text]
        report_loss(
            sum(key not in audible for key in transcribed),
            len(transcribed),
            f"have no speech in {features}, or over {_LONGEST_SECONDS} s, and are not trained on",
            "Check that their recordings are not silent, and cut long ones with segments.",
        )
        for key in usable:
            if text := texts.get(originals[key]):
                name = f"{number}-{key}"
                places[name] = "{}:{}".format(*archive.place(key))
                shapes[name], rows[name] = frames[key], units.encode(text)
    if not rows:
        raise InputError(f"{sets[0].features}: no utterance has both speech and a transcript.")
    log.info("%s: %d utterances with speech and a transcript", directory.name, len(rows))
    write_table(directory / "speech", places)
    write_table(directory / "speech_shape", {key: size + width for key, size in shapes.items()})
    _write_text(directory, rows)


def _write_stats(path: Path, sets: Sequence[Speech]) -> None:
    """Write the summed CMVN statistics of all speakers, for ESPnet's `global_mvn`."""
    speakers = [each for speech in sets for each in Archive(speech.features / "cmvn.scp").values()]
    total = np.sum(speakers, axis=0, dtype=np.float64)
    np.savez(path, count=total[0, -1], sum=total[0, :-1], sum_square=total[1, :-1])


def _node(words: list[str], rank: int) -> None:
    AsrTask.main(cmd=[*words, "--dist_rank", str(rank)])


def _train(task: Any, config: dict[str, Any], units: Units, run: Run, **kinds: str) -> None:
    units.save(run.out)
    config = _DEFAULTS | config | describe_units(units, run.out)
    config |= {"token_list": str(run.out / TOKENS), "use_preprocessor": False, "resume": True}
    config |= {"output_dir": str(run.out), "max_epoch": run.epochs, "seed": run.seed}
    config |= {"ngpu": run.ngpu, "multiprocessing_distributed": run.ngpu > 0}
    config["use_amp"] = bool(run.ngpu and config.get("use_amp"))
    # ESPnet's recipes give these on the command line, for `batch_type: folded`.
    folds = {"speech": 800 if config.get("input_size") else 80_000, "text": 150}
    config["fold_length"] = config.get("fold_length") or [folds[name] for name in kinds]
    for part in ("train", "valid"):
        tables = run.out / "data" / part
        config[f"{part}_shape_file"] = [str(tables / f"{name}_shape") for name in kinds]
        config[f"{part}_data_path_and_name_and_type"] = [
            [str(tables / name), name, kind] for name, kind in kinds.items()
        ]
    write_config(run.out / "train.yaml", config)
    mend_checkpoint(run.out)
    # ESPnet reports each epoch through the root logger.
    root = logging.getLogger()
    level = root.level
    root.setLevel(logging.INFO)
    try:
        if run.nodes > 1:
            words = ["--config", str(run.out / "train.yaml"), "--dist_world_size", str(run.nodes)]
            words += ["--dist_init_method", rendezvous(run.out)]
            words += ["--dist_backend", "nccl" if run.ngpu else "gloo"]
            train_on_nodes(partial(_node, words), run.nodes, run.ngpu)
        else:
            task.main(cmd=["--config", str(run.out / "train.yaml")])
    finally:
        root.setLevel(level)
    (run.out / BACKUP).unlink(missing_ok=True)
    # So that ESPnet's own programs find these files after the move.
    saved = read_config(run.out / CONFIG) | describe_units(units, run.destination.absolute())
    if "stats_file" in (saved.get("normalize_conf") or {}):
        saved["normalize_conf"]["stats_file"] = str(run.destination.absolute() / STATS)
    write_config(run.out / CONFIG, saved | {"use_preprocessor": True})


def train_recogniser(
    config_file: Path,
    train: Sequence[Speech],
    valid: Speech,
    units: Units,
    bins: int | None,
    run: Run,
    start: Checkpoint | None = None,
) -> None:
    """Train, or go on from the checkpoint in `run.out`. With no `bins` the input is samples."""
    config = read_options(config_file, AsrTask)
    config["input_size"] = bins
    for part, sets in (("train", train), ("valid", [valid])):
        _write_speech(run.out / "data" / part, sets, units, f",{bins}" if bins else "")
    if start:
        config |= start.architecture
        torch.manual_seed(run.seed)
        torch.save(start.carry_over(units), run.out / "start.pth")
        config["init_param"] = [str(run.out / "start.pth")]
    if not find_spec("editdistance"):
        silent = {"report_cer": False, "report_wer": False}
        config["model_conf"] = (config.get("model_conf") or {}) | silent
    if config.get("normalize") == "global_mvn":
        options = config.get("normalize_conf", {})
        if start:
            shutil.copyfile(options["stats_file"], run.out / STATS)
        else:
            _write_stats(run.out / STATS, train)
        config["normalize_conf"] = options | {"stats_file": str(run.out / STATS)}
    _train(AsrTask, config, units, run, speech="kaldi_ark", text="text_int")


def train_lm(
    config_file: Path, train: Sequence[str], valid: Sequence[str], units: Units, run: Run
) -> None:
    for part, sentences in (("train", train), ("valid", valid)):
        rows = {f"{n:08}": units.encode(text) for n, text in enumerate(sentences) if text}
        if not rows:
            raise InputError(f"the language model has no {part} text. Add transcripts.")
        _write_text(run.out / "data" / part, rows)
    _train(LmTask, read_options(config_file, LmTask), units, run, text="text_int")
