"""The keys of `domain.yaml`: an ontology, and sentences to generate a corpus from."""

from typing import Annotated

from msgspec import Meta

from slu.domain.ontology import OntologyFile
from slu.domain.templates import Sentence
from slu.schema import Settings

Size = Annotated[int, Meta(ge=0, le=999_999)]


class Generation(Settings, frozen=True, omit_defaults=True):
    train: Annotated[int, Meta(ge=3, le=999_999)] = 2000
    valid: Size = 300
    dev: Size = 300
    test: Size = 300
    held_out: Annotated[float, Meta(ge=0, le=0.5)] = 0.15
    speakers: Annotated[int, Meta(ge=1, le=999)] = 16
    seed: int = 1


class DomainFile(OntologyFile, frozen=True):
    sentences: list[Sentence | str] = []
    phrases: dict[str, list[str] | str] = {}
    generate: Generation = Generation()
