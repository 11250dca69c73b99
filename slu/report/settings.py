"""What a report is made from."""

import msgspec

from slu.schema import Settings

FILES = ("RESULTS.md", "results.json", "report.html")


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


class Report(msgspec.Struct):
    """`packable` are the inputs that a packed model may be for. With none, any may."""

    title: str
    note: str
    command: str
    data: str
    decodes: list[Decode]
    graphs: list[Graphs]
    curves: dict[str, str]
    packable: list[str]
    published: list[Published]
