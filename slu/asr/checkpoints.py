"""ESPnet's model directories: reading them, packing them, and carrying their weights over."""

import argparse
import pickle
import shutil
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
import yaml

from slu.asr.tasks import AsrTask, LmTask
from slu.asr.units import PIECES, Units
from slu.errors import InputError
from slu.files import read_text, write_lines

CONFIG, PACKED, STATS = "config.yaml", "model.safetensors", "feats_stats.npz"
_ZOO, _ZOO_KEY = "meta.yaml", "asr_model_file"
_WEIGHTS = (PACKED, "valid.*.ave.pth", "valid.*.best.pth", "valid.*.pth", "*epoch.pth", "model.pth")
# ESPnet's other choices wrap other toolkits, which fetch code or unpickle what their options name.
_ALLOWED = {
    "frontend": "default sliding_window",
    "normalize": "global_mvn utterance_mvn",
    "preencoder": "sinc linear",
    "encoder": "vgg_blstm rnn vgg_rnn transformer conformer branchformer e_branchformer "
    "multiconv_conformer contextual_block_transformer contextual_block_conformer",
    "postencoder": "length_adaptor",
    "decoder": "rnn transformer lightweight_conv lightweight_conv2d dynamic_conv dynamic_conv2d",
    "model": "espnet lm",
    "lm": "seq_rnn transformer",
}
_PARTS = (*_ALLOWED, "ctc")
# The keys of a configuration that say what the network is, and not how it was trained.
ARCHITECTURE = {"input_size", *_PARTS, *(f"{part}_conf" for part in _PARTS)}


def read_config(path: Path) -> dict[str, Any]:
    """Read a configuration as ESPnet does, with YAML's own types."""
    try:
        config = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not valid YAML: {error}") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: expected ESPnet's 'key: value' lines.")
    return config


def write_config(path: Path, config: dict[str, Any]) -> None:
    write_lines(path, [yaml.safe_dump(config, allow_unicode=True, sort_keys=False).rstrip()])


def _locate(named: str, directory: Path) -> Path:
    """Find a file that a configuration names, beside it or under a folder above it."""
    places = [
        directory / Path(named).name,
        directory / named,
        *(up / named for up in directory.resolve().parents),
    ]
    if found := next(filter(Path.is_file, places), None):
        return found
    raise InputError(f"{directory / CONFIG} names {named}, which is missing. Put it beside it.")


class Checkpoint(NamedTuple):
    config: dict[str, Any]
    units: Units
    weights: dict[str, torch.Tensor]

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        """Read an experiment's directory, one weights file in it, or a model of the zoo."""
        if (path / _ZOO).is_file():
            path = _locate(str((read_config(path / _ZOO).get("files") or {}).get(_ZOO_KEY)), path)
        directory = path.parent if path.is_file() else path
        found = (file for pattern in _WEIGHTS for file in sorted(directory.glob(pattern)))
        file = path if path.is_file() else next(found, None)
        if not file or not (directory / CONFIG).exists():
            raise InputError(f"{path} is no ESPnet model. Name a folder with {CONFIG} and weights.")
        config = read_config(directory / CONFIG)
        for part, allowed in _ALLOWED.items():
            if config.get(part) not in (None, *allowed.split()):
                raise InputError(
                    f"{directory / CONFIG}: the {part} '{config[part]}' is not loaded. "
                    f"Use a model with one of: {allowed}."
                )
        if "fbank_pitch" in str(config.get("train_data_path_and_name_and_type")):
            raise InputError(f"{path} reads pitch features (fbank_pitch), which slu does not make.")
        if stats := (config.get("normalize_conf") or {}).get("stats_file"):
            config["normalize_conf"]["stats_file"] = str(_locate(stats, directory))
        kind = config.get("token_type")
        if kind not in ("char", "bpe"):
            raise InputError(f"{directory / CONFIG}: token_type is {kind}. Use char or bpe.")
        pieces = _locate(config["bpemodel"], directory).read_bytes() if kind == "bpe" else None
        try:
            if file.suffix == ".safetensors":
                weights = safetensors.torch.load_file(file)
            else:
                weights = torch.load(file, "cpu", weights_only=True)
        except (EOFError, RuntimeError, pickle.UnpicklingError, safetensors.SafetensorError):
            raise InputError(f"{file} is damaged, or holds more than tensors.") from None
        return cls(config, Units(config["token_list"], pieces), weights)

    @property
    def architecture(self) -> dict[str, Any]:
        return {key: value for key, value in self.config.items() if key in ARCHITECTURE}

    def build(self, units: Units | None = None) -> Any:
        """Build the network with fresh weights, for this model's units or for others."""
        task = LmTask if "lm" in self.config else AsrTask
        config = task.get_default_config() | self.architecture
        config |= {"token_list": (units or self.units).names, "init": None, "specaug": None}
        return task.build_model(argparse.Namespace(**config))

    def network(self, device: str = "cpu") -> Any:
        network = self.build()
        # As ESPnet does, forgive weights of no use here, and buffers that the network fills itself.
        absent = network.load_state_dict(self.weights, strict=False).missing_keys
        if lacking := sorted(dict(network.named_parameters()).keys() & absent):
            raise InputError(f"the model's weights lack {lacking[0]}, which its {CONFIG} needs.")
        return network.to(device).eval()

    def carry_over(self, units: Units) -> dict[str, torch.Tensor]:
        """Return weights for other units. Rows follow their units, and new ones start fresh."""
        fresh: dict[str, torch.Tensor] = self.build(units).state_dict()
        # The tensors that have a row a unit are those that grow with the list.
        longer = self.build(Units(["", *units.names])).state_dict()
        pairs = [pair for pair in enumerate(self.units.find(units.names)) if pair[1] is not None]
        new, old = map(list, zip(*pairs, strict=True))
        for name, tensor in fresh.items():
            if tensor.shape == longer[name].shape:
                fresh[name] = self.weights.get(name, tensor)
            else:
                tensor[new] = self.weights[name][old]
        return fresh

    def pack(self, directory: Path) -> None:
        """Write a directory that needs no other file and holds no pickle."""
        directory.mkdir(parents=True, exist_ok=True)
        self.units.save(directory)
        config = self.architecture | describe_units(self.units, Path())
        if stats := (config.get("normalize_conf") or {}).get("stats_file"):
            shutil.copyfile(stats, directory / STATS)
            config["normalize_conf"] = config["normalize_conf"] | {"stats_file": STATS}
        write_config(directory / CONFIG, config)
        weights = {name: tensor.contiguous().clone() for name, tensor in self.weights.items()}
        safetensors.torch.save_file(weights, directory / PACKED)


def describe_units(units: Units, directory: Path) -> dict[str, Any]:
    """Return ESPnet's options for units that were saved in `directory`."""
    return {
        "token_list": units.names,
        "token_type": "bpe" if units.pieces else "char",
        "bpemodel": str(directory / PIECES) if units.pieces else None,
    }
