"""What a report is made from."""

import msgspec

from slu.schema import Settings


class Published(Settings, frozen=True):
    """Someone else's figures. They stand beside ours where the system, input and set match.

    `options` limits the row to runs with those recipe options, such as a domain.
    """

    system: str
    input: str
    set: str
    source: str
    figures: dict[str, float]
    options: dict[str, str] = {}


class Rung(Settings, frozen=True):
    """A row of the summary: what is added, and the system and input that have it."""

    title: str
    system: str
    input: str


class ReportSettings(Settings, frozen=True):
    """`packable` are the inputs that a packed model may be for. With none, any may."""

    title: str = "slu"
    note: str = ""
    command: str = ""
    packable: list[str] = []
    published: list[Published] = []
    summary: list[Rung] = []


class Decode(msgspec.Struct, frozen=True):
    system: str
    seed: int
    input: str
    set: str
    directory: str


class Graphs(msgspec.Struct, frozen=True):
    input: str
    set: str
    directory: str


class Warnings(msgspec.Struct, frozen=True):
    """How many warnings a step gave, the first of them, and the log that holds them all."""

    count: int
    first: str
    log: str


class Report(msgspec.Struct):
    """`data` gives each set's directory, and `curves` the file of each network's training curve."""

    settings: ReportSettings
    lang: str
    data: dict[str, str]
    decodes: list[Decode]
    graphs: list[Graphs]
    curves: dict[str, str] = {}
    warnings: list[Warnings] = []
