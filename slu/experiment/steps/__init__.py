"""The table of steps. A step turns a run into tasks, and run.sh groups steps into stages."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from slu.experiment.run import Run
from slu.experiment.steps import (
    asr_training,
    data,
    decoding,
    downloads,
    graphs,
    pack,
    recognition,
    scoring,
    speech,
    training,
)
from slu.experiment.task import Task


class Step(NamedTuple):
    """`queue` names a variable of cmd.sh. A job gets `gpus`, if a task takes a device.

    A `distributed` one gets all of `--ngpu` on each of `--nodes`.
    A step with no queue runs where run.sh does, which may be the only machine with a network.
    """

    tasks: Callable[[Run], list[Task]]
    queue: Literal["train_cmd", "cuda_cmd", "decode_cmd"] | None
    gpus: int = 0
    distributed: bool = False


STEPS = {
    "data": Step(data.tasks, None),
    "download": Step(downloads.tasks, None),
    "synthesis": Step(speech.synthesis, "train_cmd"),
    "recordings": Step(speech.digests, "train_cmd"),
    "features": Step(speech.features, "train_cmd"),
    "merge_features": Step(speech.feature_merges, "train_cmd"),
    "pretrain": Step(asr_training.pretraining, "cuda_cmd", distributed=True),
    "finetune": Step(asr_training.fine_tuning, "cuda_cmd", distributed=True),
    "lm": Step(asr_training.language_models, "cuda_cmd", gpus=1),
    "sources": Step(recognition.sources, "decode_cmd", gpus=1),
    "recognise": Step(recognition.decodes, "decode_cmd", gpus=1),
    "merge_nbest": Step(recognition.decode_merges, None),
    "rescorer": Step(recognition.rescorer, "decode_cmd"),
    "rescore": Step(recognition.rescores, "decode_cmd"),
    "merge_rescored": Step(recognition.rescore_merges, None),
    "encoder": Step(recognition.encoder_dumps, "decode_cmd", gpus=1),
    "graphs": Step(graphs.tasks, "decode_cmd"),
    "embeddings": Step(training.embeddings, "cuda_cmd", gpus=1),
    "networks": Step(training.networks, "cuda_cmd", gpus=1),
    "systems": Step(training.systems, "train_cmd"),
    "decode": Step(decoding.decodes, "decode_cmd"),
    "merge": Step(decoding.merges, None),
    "score": Step(scoring.tasks, "decode_cmd"),
    "pack": Step(pack.tasks, None),
}

# The stage that makes the files under each path. The first that fits counts.
MADE_BY = {
    "data/": "1",
    "dump/models/": "1",
    "dump/recordings/": "1",
    "dump/fbank/": "2",
    "dump/tokens/": "2",
    "exp/asr_pretrain": "3",
    "exp/asr_finetune": "4",
    "exp/asr_": "3 or 4",
    "exp/lm/": "5",
    "exp/sources/rescored/": "7",
    "exp/hyps/rescored/": "7",
    "exp/sources/": "6",
    "exp/hyps/": "6",
    "dump/encoder/": "8",
    "exp/graphs/": "9",
    "exp/embeddings/": "10",
    "exp/networks/": "10",
    "exp/slu/": "10 or 11",
    "exp/scores/": "12",
}
