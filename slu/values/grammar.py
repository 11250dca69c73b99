"""A language's data file, compiled to one automaton for each rule."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from slu.domain.languages import language_code
from slu.domain.numbers import has_number_words, spell
from slu.schema import Settings, convert, read_yaml
from slu.values.lexer import BUILT_IN, Lexer, Splitting
from slu.values.notation import Call, Choice, Constant, Element, Word, parse_line

_FOLDER = Path(__file__).with_name("languages")
_COMMON, _OTHER = "common", "other"

type Elements = tuple[Element | str, ...]


class LanguageFile(Settings, frozen=True):
    """docs/values.md describes the keys."""

    splitting: Splitting = "words"
    variants: dict[str, str] = {}
    lists: dict[str, tuple[str, int, str]] = {}
    rules: dict[str, str] = {}
    regions: dict[str, dict[str, str]] = {}
    sounds: dict[str, str] = {}
    confusable: list[str] = []


class State:
    """The rests of a rule's lines after one prefix. Its arcs are built when it is first reached."""

    def __init__(self, grammar: "Grammar", rests: Iterable[Elements]) -> None:
        self.is_final = False
        words: dict[str, list[Elements]] = {}
        calls: dict[Call, list[Elements]] = {}
        constants: dict[Constant, list[Elements]] = {}
        stack = list(rests)[::-1]
        while stack:
            if not (elements := stack.pop()):
                self.is_final = True
                continue
            head, rest = elements[0], elements[1:]
            if isinstance(head, Choice):
                stack += [rest] * head.is_optional + [each + rest for each in head.options[::-1]]
            elif isinstance(head, Word):
                stack.append((*grammar.lexer.keys(head.text), *rest))
            elif isinstance(head, Call):
                calls.setdefault(head._replace(usual=None), []).append(rest)
            elif isinstance(head, Constant):
                constants.setdefault(head, []).append(rest)
            else:
                words.setdefault(head, []).append(rest)
        self.words = {key: Arc(grammar, each) for key, each in words.items()}
        self.constants = [(constant, State(grammar, each)) for constant, each in constants.items()]
        self.calls = [
            (f"<{call.rule}>", call, first, Arc(grammar, each))
            for call, each in calls.items()
            if (first := grammar.first(call.rule))
        ]
        # The pieces that can come next, and whether the rule can end with none.
        self.first: frozenset[str] = frozenset(words).union(
            *(first for _, _, first, _ in self.calls), *(each.first for _, each in self.constants)
        )
        self.may_end: bool = self.is_final or any(each.may_end for _, each in self.constants)


class Arc:
    def __init__(self, grammar: "Grammar", rests: list[Elements]) -> None:
        self._grammar, self._rests = grammar, rests

    @cached_property
    def target(self) -> State:
        return State(self._grammar, self._rests)


def _read(name: str) -> LanguageFile:
    path = _FOLDER / f"{name}.yaml"
    return convert(read_yaml(path), LanguageFile, path)


def _with_library_numbers(file: LanguageFile, language: str) -> LanguageFile:
    """Add the number words of num2words, and whatever it puts between 2000 and 1 in 2001."""

    def words(number: int) -> str:
        return spell(str(number), language).replace(",", "")

    lists = {
        name: (str(step), step, ",".join(words(n * step) for n in range(1, 1000)))
        for name, step in (("below_1000", 1), ("thousands", 1000))
    }
    between = re.fullmatch(f"{re.escape(words(2000))}(.*){re.escape(words(1))}", words(2001))
    rules = file.rules | {"and": between[1].strip(" -") if between else ""}
    return replace(file, lists=lists | {"zero": ("0", 1, words(0))}, rules=rules)


def _list_lines(first: str, step: int, entries: str) -> Iterator[str]:
    for number, entry in enumerate(entries.split(",")):
        value = (
            f"&{chr(ord(first) + number)}" if first.isalpha() else f"+{int(first) + number * step}"
        )
        if entry.strip():
            yield f"({entry}) {value}"


def _words(elements: Iterable[Element]) -> Iterator[str]:
    for element in elements:
        if isinstance(element, Word):
            yield element.text
        elif isinstance(element, Choice):
            yield from _words(inner for option in element.options for inner in option)


@cache
def languages() -> list[str]:
    """Return the languages that have a data file."""
    return sorted({path.stem for path in _FOLDER.glob("*.yaml")} - {_COMMON, _OTHER})


def has_grammar(language: str) -> bool:
    return split_language(language)[0] in languages()


def split_language(language: str) -> tuple[str, str]:
    """Return the language and the region of a code such as `en-GB`."""
    family, _, region = language_code(language).partition("-")
    return family, region


class Grammar:
    def __init__(self, language: str) -> None:
        self.language, region = split_language(language)
        own = _read(self.language if has_grammar(language) else _OTHER)
        if not has_grammar(language) and has_number_words(self.language):
            self.language = language_code(language)
            own = _with_library_numbers(own, self.language)
        lines = {name: text.splitlines() for name, text in _read(_COMMON).rules.items()}
        for name, text in own.rules.items():
            lines[name] = [*lines.get(name, ()), *text.splitlines()]
        for name, each in own.lists.items():
            lines[name] = [*lines.get(name, ()), *_list_lines(*each)]
        for regions, rules in own.regions.items():
            if region in regions.split():
                lines |= {name: text.splitlines() for name, text in rules.items()}
        self.rules = {name: [parse_line(line) for line in each] for name, each in lines.items()}
        self.lexer = Lexer(own.splitting, own.variants)
        self.lexer.vocabulary = self.vocabulary = self._keys(self.rules)
        self._lists = [name for name, (first, _, _) in own.lists.items() if not first.isalpha()]
        self.confusable = own.confusable
        # For a piece, the words of the grammar that recognisers mistake for it.
        self.sounds: dict[str, list[str]] = {}
        for word, mistakes in own.sounds.items():
            for mistake in mistakes.split():
                self.sounds.setdefault(self.lexer.keys(mistake)[0], []).extend(
                    self.lexer.keys(word)
                )
        self.start = cache(self._start)

    def words(self, rules: Iterable[str]) -> list[str]:
        """Return the words of some rules as they are written."""
        return list(dict.fromkeys(word for name in rules for word in _words(self.rules[name])))

    def _keys(self, rules: Iterable[str]) -> frozenset[str]:
        return frozenset(key for word in self.words(rules) for key in self.lexer.keys(word))

    @cached_property
    def counted_words(self) -> list[str]:
        """The words that stand for numbers, months and weekdays."""
        return self.words(self._lists)

    def _start(self, rule: str) -> State:
        return State(self, ((line,) for line in self.rules[rule]))

    def first(self, rule: str) -> frozenset[str]:
        """Return the pieces that a rule can start with."""
        return frozenset([f"<{rule}>"]) if f"<{rule}>" in BUILT_IN else self.start(rule).first


@cache
def load_grammar(language: str) -> Grammar:
    return Grammar(language)
