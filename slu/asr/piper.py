"""Natural voices, by Piper."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from slu.asr.audio import Audio
from slu.errors import InputError
from slu.files import read_json
from slu.runtime.session import open_session

_REPOSITORY = "rhasspy/piper-voices"
# About how fast a voice speaks by itself.
_WORDS_A_MINUTE = 175


def fetch(name: str, directory: Path) -> None:
    """Copy a voice such as `en_US-john-medium`."""
    from huggingface_hub import hf_hub_download

    folder = "/".join([name.partition("_")[0], *name.split("-")])
    directory.mkdir(parents=True, exist_ok=True)
    for file in (f"{name}.onnx", f"{name}.onnx.json"):
        try:
            shutil.copyfile(hf_hub_download(_REPOSITORY, f"{folder}/{file}"), directory / file)
        except OSError as error:
            raise InputError(
                f"cannot fetch the voice '{name}': {str(error).splitlines()[0]} Name one of "
                f"{_REPOSITORY} or an .onnx file, or write 'piper: []'."
            ) from None


@cache
def _load(path: str) -> PiperVoice:
    config = PiperConfig.from_dict(read_json(f"{path}.json"))
    # The network draws its own noise, from a seed that is read as the session opens.
    onnxruntime.set_seed(0)
    return PiperVoice(open_session(Path(path)), config)


def speak(text: str, path: str, words_a_minute: float, rng: np.random.Generator) -> Audio:
    voice = _load(path)
    speakers = voice.config.num_speakers
    settings = SynthesisConfig(
        speaker_id=int(rng.integers(speakers)) if speakers > 1 else None,
        length_scale=_WORDS_A_MINUTE / words_a_minute,
    )
    # Between double brackets, Piper would read phonemes.
    chunks = voice.synthesize(f"{text.replace('[', ' ')}.", settings)
    samples = [np.zeros(0, np.float32), *(chunk.audio_float_array for chunk in chunks)]
    return Audio(np.concatenate(samples), voice.config.sample_rate)
