"""What the audio stages need of the machine, found without importing any of it."""

from importlib.util import find_spec

from slu.asr.settings import AsrSettings

INSTALL = "Install the audio extra: pip install 'slu[asr]'."


def missing(settings: AsrSettings) -> list[str]:
    needed = {
        "soundfile": settings.synthesis or settings.trainings or settings.sources,
        "espnet2": settings.trainings or settings.lm,
        "transformers": any(s.model not in settings.trainings for s in settings.sources.values()),
    }
    return [
        f"the audio stages need the package {name}. {INSTALL}"
        for name, is_used in needed.items()
        if is_used and not find_spec(name)
    ]
