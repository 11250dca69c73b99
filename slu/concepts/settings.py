"""The settings of the `concepts` system."""

from slu.schema import Settings


class ConceptSettings(Settings, frozen=True):
    # The inputs whose training graphs are learnt from. Segments are found on the transcripts.
    train_on: list[str] = ["transcript"]
