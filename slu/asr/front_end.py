"""The audio side of a packed model: its recognisers, their rescoring and the acoustic features."""

import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from slu.asr.audio import as_audio
from slu.asr.settings import RESCORED, FrontEndSettings
from slu.asr.source import Parts, Source, Tuned
from slu.domain.lists import Lists
from slu.domain.ontology import Ontology
from slu.files import PathLike
from slu.kaldi.nbest import Hypothesis


class AudioFrontEnd:
    def __init__(
        self, directory: Path, settings: FrontEndSettings, ontology: Ontology, device: str
    ) -> None:
        self.settings = settings
        self._sources = {
            name: Source(
                Parts.inside(directory / name), Tuned.read(directory / name), ontology, device
            )
            for name in settings.directories()
            if name != RESCORED
        }
        if settings.rescore:
            from slu.asr.rescoring import Rescorer  # Only this needs SciPy.

            self._rescorer = Rescorer.load(directory / RESCORED, ontology.language, device)
        # ESPnet's attention keeps an utterance's states in the module.
        self._lock = threading.Lock()

    def hear(
        self,
        recording: PathLike | bytes | tuple[np.ndarray, int],
        given: Sequence[Hypothesis] = (),
        values: Lists = (),
    ) -> tuple[dict[str, list[Hypothesis]], np.ndarray | None]:
        """Return each source's n-best list (stages 6 and 7) and the acoustic vector (8)."""
        settings, lists, vector = self.settings, {}, None
        audio = as_audio(recording)
        with self._lock:
            for name, source in self._sources.items():
                encoded = source.encode(audio)
                lists[name] = source.search(encoded, lists=values)
                if name == settings.encoder:
                    vector = source.pool(encoded)
            if settings.rescore:
                best = given[0].text if given else None
                lists[RESCORED] = self._rescorer.rescore(lists[settings.rescore.source], best)
        hypotheses = {
            name: [Hypothesis(each.text, round(each.score, 4)) for each in lists[name]]
            for name in settings.sources
        }
        return hypotheses, vector
