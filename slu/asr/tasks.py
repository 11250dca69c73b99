"""ESPnet's ASR and LM tasks, with our encoder, and with checkpoints that survive a kill."""

import argparse
import io
import logging
import pickle
import shutil
import warnings
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

import torch

# It reports on import that it does without Flash Attention, which reads as a fault.
with redirect_stderr(io.StringIO()):
    import espnet2.legacy.nets.pytorch_backend.transformer.attention  # noqa: F401

from espnet2.tasks.asr import ASRTask, encoder_choices
from espnet2.tasks.lm import LMTask
from espnet2.torch_utils.safe_torch_load import safe_torch_load
from espnet2.train.trainer import Trainer

from slu.asr.encoder import VggBlstmEncoder
from slu.files import replacing

CHECKPOINT, BACKUP = "checkpoint.pth", "checkpoint.backup.pth"

encoder_choices.classes["vgg_blstm"] = VggBlstmEncoder
# ESPnet's RNN attention logs this at every batch.
logging.getLogger().addFilter(lambda record: "is not tracable" not in str(record.msg))
# ESPnet passes the LM's dropout to its LSTM too, where one layer has no use for it.
warnings.filterwarnings("ignore", "dropout option adds dropout after all but last")


def mend_checkpoint(directory: Path) -> None:
    """Undo what a kill or a full disk left half saved.

    ESPnet writes the checkpoint in place, and only then the epoch's own file.
    """
    checkpoint = directory / CHECKPOINT
    if not checkpoint.exists():
        return
    try:
        saved = safe_torch_load(checkpoint, map_location="cpu")
    except (EOFError, OSError, RuntimeError, pickle.UnpicklingError):
        checkpoint.unlink()
        if (directory / BACKUP).exists():
            (directory / BACKUP).replace(checkpoint)
        return
    torch.save(saved["model"], directory / f"{saved['reporter']['epoch']}epoch.pth")


class _Trainer(Trainer):
    @classmethod
    def train_one_epoch(cls, **arguments: Any) -> bool:
        directory = Path(arguments["options"].output_dir)
        if (directory / CHECKPOINT).exists() and not arguments["distributed_option"].dist_rank:
            with replacing(directory / BACKUP) as backup:
                shutil.copyfile(directory / CHECKPOINT, backup)
        # Without this, a batch can take seven times as long on a CPU.
        torch.set_flush_denormal(True)
        return bool(super().train_one_epoch(**arguments))


class AsrTask(ASRTask):
    trainer = _Trainer

    @classmethod
    def build_model(cls, args: argparse.Namespace) -> Any:
        model = super().build_model(args)
        for module in model.modules():
            if isinstance(module, torch.nn.Conv2d):
                # Nearly twice as fast on a CPU.
                module.to(memory_format=torch.channels_last)
        return model


class LmTask(LMTask):
    trainer = _Trainer
