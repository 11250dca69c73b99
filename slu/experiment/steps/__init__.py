"""The table of steps. A step turns a run into tasks, and run.sh groups steps into stages."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from slu.experiment.run import Run
from slu.experiment.steps import data, decoding, graphs, pack, scoring, training
from slu.experiment.task import Task


class Step(NamedTuple):
    """`queue` names a variable of cmd.sh. A job gets `gpus`, if `--ngpu` allows as many.

    A step with no queue runs where run.sh does, which may be the only machine with a network.
    """

    tasks: Callable[[Run], list[Task]]
    queue: Literal["train_cmd", "cuda_cmd", "decode_cmd"] | None
    gpus: int = 0


STEPS = {
    "data": Step(data.tasks, None),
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
    "exp/graphs/": "9",
    "exp/embeddings/": "10",
    "exp/networks/": "10",
    "exp/slu/": "10 or 11",
    "exp/scores/": "12",
}
