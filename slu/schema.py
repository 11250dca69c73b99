"""YAML files read into typed structures."""

import re
from collections.abc import Hashable, Iterator
from typing import Annotated, Any

import msgspec
import yaml

from slu.errors import InputError, suggest
from slu.files import PathLike, read_text, write_lines

MAX_NESTING = 50
MAX_REPEATED = 2_000_000

Positive = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
Weight = Annotated[float, msgspec.Meta(ge=0)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A mapping that users write, in which an unknown key is an error."""


class _TextLoader(yaml.CSafeLoader):
    """Keeps `007`, `no` and `1.10` as written: the schema alone says what is a number."""

    yaml_implicit_resolvers = {"": [("tag:yaml.org,2002:null", re.compile("^$"))]}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key '{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    """Writes None as nothing, which is how `_TextLoader` reads it."""

    def represent_mapping(self, tag: str, mapping: Any, flow_style: Any = None) -> Any:
        has_none = any(value is None for value in mapping.values())
        return super().represent_mapping(tag, mapping, False if has_none else flow_style)


_Dumper.add_representer(type(None), lambda to, _: to.represent_scalar("tag:yaml.org,2002:null", ""))


def _check_size(text: str, path: PathLike) -> None:
    """Refuse YAML that nests too deeply, or whose aliases expand to too many values."""
    opened: list[tuple[str | None, int]] = []
    sizes: dict[str | None, int] = {}
    repeated = 0
    for written, event in enumerate(yaml.parse(text, _TextLoader)):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, written + repeated))
            sizes[event.anchor] = MAX_REPEATED + 1  # Until it ends, its alias is endless.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = written + repeated - before
        elif isinstance(event, yaml.AliasEvent):
            repeated += sizes.get(event.anchor, 1)
        if len(opened) > MAX_NESTING:
            raise InputError(f"{path}: nested deeper than the limit of {MAX_NESTING}.")
        if repeated > MAX_REPEATED:
            raise InputError(f"{path}: its aliases repeat past the limit of {MAX_REPEATED} values.")


def read_yaml_documents(path: PathLike) -> list[Any]:
    """Read each document of a YAML file, keeping every scalar as a string."""
    text = read_text(path)
    try:
        _check_size(text, path)
        return [each for each in yaml.load_all(text, _TextLoader) if each]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(
            f"{path}:{line}: this is not valid YAML: {error.problem}. Indent with spaces, "
            "and put quotes around text that starts with [ or { or holds a colon."
        ) from None
    except yaml.YAMLError as error:
        raise InputError(f"{path}: this is not valid YAML: {error}") from None


def read_yaml(path: PathLike) -> dict[str, Any]:
    document, *others = read_yaml_documents(path) or [{}]
    if others or not isinstance(document, dict):
        raise InputError(f"{path}: expected one document, of 'key: value' lines at the top level.")
    return document


def to_yaml(value: object) -> str:
    plain = msgspec.json.decode(msgspec.json.encode(value))
    text: str = yaml.dump(
        plain, Dumper=_Dumper, allow_unicode=True, sort_keys=False, default_flow_style=None
    )
    return text


def write_yaml(path: PathLike, value: object) -> None:
    write_lines(path, [to_yaml(value).rstrip("\n")])


def convert[T](value: object, kind: type[T], where: PathLike) -> T:
    """Convert `value` to the type `kind`, or raise an error that names the key at fault."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        message = str(error).replace("`", "'").replace("$.", "")
        if unknown := re.match(r"Object contains unknown field '(.*?)'(.*)", message):
            known = _field_names(msgspec.inspect.type_info(kind))
            message = f"unknown key '{unknown[1]}'{unknown[2]}. {suggest(unknown[1], known)}"
        raise InputError(f"{where}: {message}") from None


def _field_names(kind: msgspec.inspect.Type) -> Iterator[str]:
    for field in getattr(kind, "fields", ()):
        yield field.encode_name
        yield from _field_names(field.type)
    nested = [getattr(kind, name) for name in ("item_type", "value_type") if hasattr(kind, name)]
    for inner in [*getattr(kind, "types", ()), *nested]:
        yield from _field_names(inner)
