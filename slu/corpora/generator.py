"""A corpus generated from `domain.yaml`, with templates and values held out of training."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from slu.corpora.datadir import SETS, Corpus, Turn
from slu.corpora.domainfile import DomainFile, Sentence
from slu.corpora.templates import Choice, Parser, Part, Value, labels
from slu.domain.items import Item, parse_items
from slu.domain.ontology import Ontology
from slu.domain.tags import Span, tag_text
from slu.domain.text import match_key
from slu.errors import InputError, suggest
from slu.schema import convert, read_yaml
from slu.values.grammar import has_grammar
from slu.values.reader import slot_reader

# A short list, such as sizes or yes and no, is all wanted in training.
_FEWEST_TO_HOLD_OUT = 20
# The share of a typed slot's phrases that come from the grammar, where it lists examples too.
_FROM_GRAMMAR = 0.5


class Template(NamedTuple):
    body: Choice
    items: list[Item]
    weight: float

    @property
    def meanings(self) -> set[Item]:
        return labels([self.body]) | set(self.items)


def _pools[T](kept: list[T], held: list[T]) -> dict[str, tuple[list[T], list[T]]]:
    """Pair the training items with each set's held-out ones. `valid` and `test` share none."""
    own = {"train": [], "valid": held[1::2], "dev": held[::2], "test": held[::2]}
    return {name: (kept, own[name]) for name in SETS}


class Generator:
    def __init__(self, path: Path) -> None:
        self.written = written = convert(read_yaml(path), DomainFile, path)
        self.ontology = Ontology.resolve(written, path)
        self.random = random.Random(written.generate.seed)
        self.path = path
        self.values_by_key = {
            name: {
                match_key(form, written.language): value
                for form, value in reversed(slot.forms().items())
            }
            for name, slot in self.ontology.slots.items()
        }
        self.templates = self._hold_out_templates([self._template(s) for s in written.sentences])
        self.values: dict[str, dict[str, tuple[list[str], list[str]]]] = {}
        for forms, names in self.ontology.lexicons():
            self.values |= dict.fromkeys(names, self._hold_out_values(forms))

    def _template(self, sentence: Sentence | str) -> Template:
        sentence = Sentence(sentence) if isinstance(sentence, str) else sentence
        try:
            parser = Parser(self.ontology, self.written.phrases, sentence.act)
            items = parse_items(sentence.items)
            for item in items:
                parser.check(item)
            return Template(parser.parse(sentence.text), items, sentence.weight)
        except InputError as error:
            raise InputError(f"{self.path}: in '{sentence.text[:80]}': {error}") from None

    def _hold_out_templates(
        self, templates: list[Template]
    ) -> dict[str, tuple[list[Template], list[Template]]]:
        """Hold out only templates whose every label stays in at least two others."""
        if not templates:
            raise InputError(f"{self.path}: there are no sentences to generate from.")
        uses = Counter(label for template in templates for label in template.meanings)
        kept, held = [], list[Template]()
        for template in self.random.sample(templates, len(templates)):
            room = len(held) + 1 <= self.written.generate.held_out * len(templates)
            if room and template.meanings and all(uses[label] > 2 for label in template.meanings):
                uses.subtract(template.meanings)
                held.append(template)
            else:
                kept.append(template)
        return _pools(kept, held)

    def _hold_out_values(self, forms: dict[str, str]) -> dict[str, tuple[list[str], list[str]]]:
        values = list(dict.fromkeys(forms.values()))
        share = self.written.generate.held_out * (len(values) >= _FEWEST_TO_HOLD_OUT)
        held = self.random.sample(values, int(share * len(values)))
        unseen = set(held)
        return _pools([form for form, value in forms.items() if value not in unseen], held)

    def _draw_phrase(self, name: str, set_name: str) -> str:
        """Draw a listed form of a slot, or a phrase of its type's grammar."""
        slot, language = self.ontology.slots[name], self.ontology.language
        # Without a grammar only digits could be drawn, and the user's examples are worth more.
        share = _FROM_GRAMMAR if has_grammar(language) else 0
        if slot.type and (name not in self.values or self.random.random() < share):
            try:
                return slot_reader(slot, language).generate(self.random)[0]
            except InputError as error:
                raise InputError(f"{self.path}: slot {name}: {error}") from None
        kept, own = self.values[name][set_name]
        return self.random.choice(own if own and self.random.random() < 0.5 else kept)

    def _expand(self, part: Part, set_name: str) -> list[tuple[str, Item | None]]:
        """Expand a part at random into pieces of text, each with its item if it has one."""
        if isinstance(part, str):
            return [(part, None)]
        if isinstance(part, Value):
            phrase = self._draw_phrase(part.label.slot or "", set_name)
            return [(phrase, self._item(part.label, phrase))]
        option = self.random.choice(part.options)
        pieces = [piece for inner in option for piece in self._expand(inner, set_name)]
        text = "".join(text for text, _ in pieces)
        if part.label is None or not text.strip():
            return pieces
        return [(text, self._item(part.label, " ".join(text.split())))]

    def _item(self, label: Item, phrase: str) -> Item:
        """Give a label the value of its phrase, unless its slot takes none or is requested."""
        slot = self.ontology.slots.get(label.slot or "")
        if not slot or label.value or label.act == "request" or (slot.closed and not slot.values):
            return label
        known = self.values_by_key[label.slot or ""]
        value = (
            phrase
            if phrase in slot.synonyms
            else known.get(match_key(phrase, self.ontology.language))
        )
        if value and value != phrase and phrase in slot.values:
            value = phrase
        if value is None and slot.closed:
            raise InputError(
                f"{self.path}: '{phrase}' is not a value of {label.slot}. "
                f"{suggest(phrase, slot.values[:50])} Or write [{phrase}]({label.slot}=value)."
            )
        return label.with_value(value or phrase)

    def turn(self, set_name: str, number: int) -> Turn:
        templates = [template for pool in self.templates[set_name] for template in pool]
        template = self.random.choices(templates, [each.weight for each in templates])[0]
        text, spans, items = "", [], list(template.items)
        for piece, item in self._expand(template.body, set_name):
            start, text = len(text), re.sub(r"\s+", " ", text + piece).lstrip()
            if item:
                spans.append(Span(start, len(text), item.label))
                items += [item] if item.act not in self.ontology.ignore else []
        speaker = f"{set_name}{number % self.written.generate.speakers + 1:03}"
        return Turn(
            f"{speaker}_{number:06}", speaker, text.strip(), items, tags=tag_text(text, spans)
        )


def read(path: Path) -> Corpus:
    generator = Generator(path / "domain.yaml" if path.is_dir() else path)
    sizes = {name: getattr(generator.written.generate, name) for name in SETS}
    sets = {
        name: [generator.turn(name, n) for n in range(size)] for name, size in sizes.items() if size
    }
    return Corpus(generator.ontology.language, sets, generator.ontology)
