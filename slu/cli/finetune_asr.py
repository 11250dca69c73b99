"""Fine-tune a Hugging Face CTC or Whisper model. Run again with the same OUT_DIR, it resumes."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from slu.asr.distributed import on_each_device, rendezvous, train_on_nodes
from slu.asr.finetuning import finetune
from slu.asr.settings import FeatureSettings, TrainingSettings
from slu.cli import arguments, audio_arguments
from slu.domain.ontology import Ontology


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_config(parser, "an entry of asr.trainings")
    arguments.add_config(parser, "asr.features, for its speeds", "--features")
    parser.add_argument("start", metavar="MODEL_DIR", type=Path)
    parser.add_argument("output", metavar="OUT_DIR", type=Path)
    audio_arguments.add_texts(parser)
    parser.add_argument("--valid", type=Path, required=True, metavar="DATA_DIR")
    parser.add_argument(
        "--device", default="cpu", help="cuda takes $SLU_NGPU devices on each of $SLU_NODES nodes"
    )


def run(args: Namespace) -> None:
    settings = arguments.settings(args.config, TrainingSettings)
    settings.check_kind(is_espnet=False)
    speeds = arguments.settings(args.features, FeatureSettings).speeds or (1.0,)
    data = args.train, args.valid, Ontology.load(args.lang).language, args.hold_out
    train = partial(finetune, args.start, *data, settings, speeds, directory=args.output)
    ngpu = 0 if args.device == "cpu" else int(os.environ.get("SLU_NGPU", 1))
    nodes = int(os.environ.get("SLU_NODES", 1))
    node = partial(on_each_device, train, rendezvous(args.output), nodes, ngpu)
    train_on_nodes(node, nodes, ngpu)
