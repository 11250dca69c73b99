"""A corpus generated from `domain.yaml`, with templates and values held out of training."""

import logging
import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from slu.corpora.datadir import LEARNING_SETS, SETS, Corpus, Turn
from slu.corpora.domainfile import DomainFile, Generation
from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.domain.tags import Span, tag_text
from slu.domain.templates import FILE, Grammar, Part, Sentence, Template, Value, takes_value
from slu.domain.text import match_key
from slu.errors import InputError, suggest
from slu.schema import convert, read_yaml
from slu.values.grammar import has_grammar
from slu.values.reader import slot_reader

log = logging.getLogger(__name__)

# A short list, such as sizes or yes and no, is all wanted in training.
_FEWEST_TO_HOLD_OUT = 20
# The share of a typed slot's phrases that come from the grammar, where it lists examples too.
_FROM_GRAMMAR = 0.5
# A test set is drawn this many times over, and needs this many different sentences.
_DRAWS, _FEWEST_TO_TEST = 20, 10
# How often a held-out template is put back at the least, however small its weight.
_LEAST_DRAWN = 5


class _Group(NamedTuple):
    """An expanded group: the item of its name, if it has one, and its pieces."""

    names: tuple[Item, ...]
    pieces: list["_Piece"]


type _Piece = tuple[str, Item | None] | _Group


def _pools[T](kept: list[T], held: list[T]) -> dict[str, tuple[list[T], list[T]]]:
    """Pair the training items with each set's held-out ones. `valid` and `test` share none."""
    own = {"train": [], "valid": held[1::2], "dev": held[::2], "test": held[::2]}
    return {name: (kept, own[name]) for name in SETS}


class Generator:
    def __init__(
        self, grammar: Grammar, ontology: Ontology, settings: Generation, path: Path
    ) -> None:
        self.ontology, self.settings, self.path = ontology, settings, path
        self.random = random.Random(settings.seed)
        self.values_by_key = {
            name: {
                match_key(form, ontology.language): value
                for form, value in reversed(slot.forms().items())
            }
            for name, slot in ontology.slots.items()
        }
        try:
            self.parsed = [grammar.parse(sentence, ontology) for sentence in grammar.sentences]
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        self.templates = self._hold_out_templates(self.parsed)
        self.values: dict[str, dict[str, tuple[list[str], list[str]]]] = {}
        for forms, names in ontology.lexicons():
            self.values |= dict.fromkeys(names, self._hold_out_values(forms, settings.held_out))
        kept = set(map(id, self.templates["train"][0]))
        held = {name: [*each["valid"][1], *each["test"][1]] for name, each in self.values.items()}
        self.grammar = replace(
            grammar,
            size=settings.train,
            held_out_sentences=[n for n, each in enumerate(self.parsed) if id(each) not in kept],
            held_out_values={name: sorted(values) for name, values in held.items() if values},
        )

    @classmethod
    def load(cls, path: Path) -> "Generator":
        written = convert(read_yaml(path), DomainFile, path)
        sentences = [
            Sentence(each) if isinstance(each, str) else each for each in written.sentences
        ]
        ontology = Ontology.resolve(written, path)
        return cls(Grammar(sentences, written.phrases), ontology, written.generate, path)

    def _hold_out_templates(
        self, templates: list[Template]
    ) -> dict[str, tuple[list[Template], list[Template]]]:
        """Hold out only templates whose every label stays in at least two others."""
        if not templates:
            raise InputError(f"{self.path}: there are no sentences to generate from.")
        uses = Counter(label for template in templates for label in template.meanings)
        kept, held = [], list[Template]()
        for template in self.random.sample(templates, len(templates)):
            room = len(held) + 1 <= self.settings.held_out * len(templates)
            if room and template.meanings and all(uses[label] > 2 for label in template.meanings):
                uses.subtract(template.meanings)
                held.append(template)
            else:
                kept.append(template)
        return _pools(kept, held)

    def _hold_out_values(
        self, forms: dict[str, str], share: float
    ) -> dict[str, tuple[list[str], list[str]]]:
        values = list(dict.fromkeys(forms.values()))
        share *= len(values) >= _FEWEST_TO_HOLD_OUT
        held = self.random.sample(values, int(share * len(values)))
        unseen = set(held)
        # Nobody says a name such as LIVING_ROOM, if the value has other forms.
        has_others = {value for form, value in forms.items() if form != value}
        said = (form for form in forms if "_" not in form or form not in has_others)
        return _pools([form for form in said if forms[form] not in unseen], held)

    def restore_values(self) -> None:
        """Draw `train` from every value of the ontology. Templates stay held out."""
        for forms, names in self.ontology.lexicons():
            self.values |= dict.fromkeys(names, self._hold_out_values(forms, 0))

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

    def _expand(self, part: Part, set_name: str) -> list[_Piece]:
        """Expand a part at random into pieces of text, each with its item if it has one."""
        if isinstance(part, str):
            return [(part, None)]
        if isinstance(part, Value):
            phrase = self._draw_phrase(part.label.slot or "", set_name)
            return [(phrase, self._item(part.label, phrase))]
        option = self.random.choice(part.options)
        pieces = [piece for inner in option for piece in self._expand(inner, set_name)]
        text = "".join(piece[0] for piece in pieces if not isinstance(piece, _Group))
        if part.group is not None and text.strip():
            return [_Group(part.group, pieces)]
        if part.label is None or not text.strip():
            return pieces
        return [(text, self._item(part.label, " ".join(text.split())))]

    def _item(self, label: Item, phrase: str) -> Item:
        """Give a label the value of its phrase, unless its slot takes none or is requested."""
        if not takes_value(label, self.ontology):
            return label
        slot, known = self.ontology.slots[label.slot or ""], self.values_by_key[label.slot or ""]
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

    def turn(self, set_name: str, number: int, template: Template | None = None) -> Turn:
        templates = [each for pool in self.templates[set_name] for each in pool]
        template = template or self.random.choices(templates, [t.weight for t in templates])[0]
        text, spans, groups = "", list[Span](), dict[tuple[int, int], list[Item]]()

        def write(pieces: list[_Piece], items: list[Item]) -> list[Item]:
            nonlocal text
            for piece in pieces:
                start = len(text)
                if isinstance(piece, _Group):
                    if own := write(piece.pieces, list(piece.names)):
                        groups[start, len(text)] = own
                    continue
                text = re.sub(r"\s+", " ", text + piece[0]).lstrip()
                if item := piece[1]:
                    spans.append(Span(start, len(text), item.label))
                    items += [item] if item.act not in self.ontology.ignore else []
            return items

        items = write(self._expand(template.body, set_name), list(template.items))
        speaker = f"{set_name}{number % self.settings.speakers + 1:03}"
        turn = Turn(
            f"{speaker}_{number:06}", speaker, text.strip(), items, template.context or None
        )
        turn.tags, turn.groups = tag_text(text, spans), list(groups.values())
        if groups:
            turn.place_groups(groups)
        return turn

    def new_turns(self, set_name: str, size: int, learnt: set[str]) -> list[Turn]:
        """Draw up to `size` sentences whose keys are not among `learnt`, or none if few are."""
        turns: list[Turn] = []
        keys = set()
        for _ in range(_DRAWS * size):
            turn = self.turn(set_name, len(turns))
            if (key := match_key(turn.text or "", self.ontology.language)) not in learnt:
                turns.append(turn)
                keys.add(key)
            if len(turns) == size:
                break
        if len(keys) < min(_FEWEST_TO_TEST, size / 2):
            log.info(
                "there is no %s set: the templates give too few sentences that train lacks. "
                "Add templates or values, or real sentences in test.csv",
                set_name,
            )
            return []
        return turns


def held_out_turns(grammars: list[Grammar], ontology: Ontology) -> list[Turn]:
    """Draw the sentences that `train` would have had, were nothing held out of it."""
    turns: list[Turn] = []
    for grammar in grammars:
        generator = Generator(grammar, ontology, Generation(held_out=0), Path(FILE))
        held = [generator.parsed[number] for number in grammar.held_out_sentences]
        values = {
            (slot, each) for slot, listed in grammar.held_out_values.items() for each in listed
        }
        weights = [each.weight for each in generator.parsed]
        drawn = generator.random.choices(generator.parsed, weights, k=grammar.size)
        for template in held * _LEAST_DRAWN + drawn:
            turn = generator.turn("train", len(turns), template)
            if template in held or any(item[1:] in values for item in turn.meaning.items):
                turn.key, turn.speaker = f"held_{turn.key}", f"held_{turn.speaker}"
                turns.append(turn)
    return turns


def read(path: Path) -> Corpus:
    generator = Generator.load(path / "domain.yaml" if path.is_dir() else path)
    sizes, language = generator.settings, generator.ontology.language
    sets = {
        name: [generator.turn(name, n) for n in range(getattr(sizes, name))]
        for name in LEARNING_SETS
    }
    learnt = {match_key(turn.text or "", language) for turn in sets["train"]}
    for name in ("dev", "test"):
        sets[name] = generator.new_turns(name, getattr(sizes, name), learnt)
    made = {name: turns for name, turns in sets.items() if turns}
    return Corpus(language, made, generator.ontology, [generator.grammar])
