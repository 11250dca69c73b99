"""Training examples with their values swapped, so that a network learns slots from context."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from slu.domain.elimination import Domain
from slu.domain.numerals import is_code
from slu.domain.ontology import Slot
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span
from slu.domain.text import join, tokens
from slu.errors import InputError
from slu.graph.wordgraph import Sentence
from slu.tagging.examples import Example
from slu.values.codes import spell_out
from slu.values.grammar import has_grammar, load_grammar
from slu.values.letters import can_be_spelt
from slu.values.reader import slot_reader

# Members of a shorter list (yes and no, verbs) rarely fit each other's sentences.
_LONG_LIST = 50
_SWAPPED = 0.7
# Templates have no word that the domain lacks, and real speech has many. These are the shares of
# a rewritten sentence's values that become strange words, and of its gaps that gain some.
_STRANGE_VALUES, _STRANGE_GAPS = 0.25, 0.3
# The share of its names that are cut down to one word, and of those that are spelt.
_PARTS, _SPELT_NAMES = 0.25, 0.15
_TYPED_PHRASES = 500
_SPELT_CODES = 0.7
# An open slot with fewer values than this gets new ones: by the grammar that reads most of those it
# has, and by similar words.
_FEW_VALUES = 100
_BY_TYPE, _SIMILAR = 0.4, 0.5
# The share of a template's open values that start with a listed one: "garden hose".
_COMPOUNDS = 0.15

type Similar = Callable[[str], Sequence[str]]


def _in_runs(code: str, rng: random.Random) -> str:
    """Cut a code at random, as recognisers do: `a b 12 3cd`."""
    return "".join(each + " " * (rng.random() < 0.5) for each in code if each.isalnum())


class Substitution:
    def __init__(
        self, examples: Iterable[Example], domain: Domain, similar: Similar | None = None
    ) -> None:
        """`similar` gives the words that a pretrained encoder finds nearest to one."""
        self.similar = similar
        self.language, self.slots = domain.language, domain.ontology.slots
        outside: set[str] = set()
        self.values: dict[str | None, list[Sentence]] = defaultdict(list)
        self.forms: dict[str | None, list[str]] = {}
        self.spelt_share: dict[str | None, float] = {}
        closed = {slot for _, slots in domain.closed for slot in slots}
        uses, spelt = Counter[str | None](), Counter[str | None]()
        for example in examples:
            if example.generated:
                inside = {at for start, end, _ in example.spans for at in range(start, end)}
                outside.update(
                    w for at, w in enumerate(example.sentence.tokens) if at not in inside
                )
            for start, end, item in example.spans if example.share == 1 else ():
                words = example.sentence.tokens[start:end]
                if item.slot not in closed:
                    self.values[item.slot].append(words)
                uses[item.slot] += 1
                spelt[item.slot] += sum(len(w) == 1 and w.isascii() for w in words) > 2
        self.outside = sorted(outside)
        self.named = {name for index, names in domain.closed if index.has_names for name in names}
        for index, slots in domain.closed:
            forms = [form for form in index.forms if tokens(form, self.language)]
            are_codes = 2 * sum(is_code(form) for form in forms) > len(forms)
            for slot in slots if are_codes or len(forms) > _LONG_LIST else ():
                self.forms[slot] = forms
                self.spelt_share[slot] = (
                    _SPELT_CODES if are_codes else spelt[slot] / (uses[slot] + 1)
                )
        self.listed = [list(index.forms) for index, _ in domain.closed]
        self.scarce = {
            name
            for name, slot in self.slots.items()
            if similar and slot.open and len(set(self.values.get(name, ()))) < _FEW_VALUES
        }
        if has_grammar(self.language):
            self._add_typed(domain)

    def _add_typed(self, domain: Domain) -> None:
        """Make half of each typed slot's phrases, or more, those of its grammar."""
        rng = random.Random(0)
        for name, slot in domain.ontology.slots.items():
            seen = self.values.get(name)
            if seen and name in self.scarce and not slot.type:
                self._add_by_type(seen, rng)
            elif seen and slot.type:
                reader = slot_reader(slot, self.language)
                # A range may be too narrow for the grammar to hit.
                with suppress(InputError):
                    drawn = [self._tokens(reader.generate(rng)[0]) for _ in range(_TYPED_PHRASES)]
                    self.values[name] = drawn + rng.sample(seen, min(len(seen), len(drawn)))

    def _add_by_type(self, seen: list[Sentence], rng: random.Random) -> None:
        """Add the short phrases of a type, if it reads most of an open slot's values."""
        for kind in ("number", "date", "time", "duration"):
            reader = slot_reader(Slot(type=kind), self.language)
            if 2 * sum(bool(reader.read(join(each), FIXED_NOW)) for each in seen) > len(seen):
                drawn = (self._tokens(reader.generate(rng)[0]) for _ in range(_TYPED_PHRASES))
                short = [each for each in drawn if len(each) <= max(map(len, seen))]
                seen[:] = (
                    rng.choices(seen, k=int(len(short) / _BY_TYPE) - len(short)) + short or seen
                )
                return

    def _tokens(self, text: str) -> Sentence:
        return tuple(tokens(text, self.language))

    def _spell(self, form: str, rng: random.Random) -> str:
        """Spell a code, or say a name and spell all or part of it."""
        if is_code(form) and rng.random() < 0.6:
            return _in_runs(form, rng)
        grammar = load_grammar(self.language)
        if is_code(form) or rng.random() < 0.3:
            return spell_out(form, grammar, rng)
        return f"{form} {spell_out(rng.choice([form, form.split()[-1]]), grammar, rng)}"

    def _draw(self, slot: str | None, rng: random.Random) -> Sentence:
        if slot not in self.forms:
            return rng.choice(self.values[slot])
        form, share = rng.choice(self.forms[slot]), self.spelt_share[slot]
        is_spelt = share and form.isascii() and rng.random() < share
        return self._tokens(self._spell(form, rng) if is_spelt else form)

    def _strange(self, rng: random.Random, known: float) -> list[str]:
        """Make up a few words. Each is one of the templates' own with the probability `known`."""
        words = []
        for _ in range(rng.choice([1, 1, 2, 2, 3])):
            one, other = rng.choices(self.outside, k=2)
            made_up = one[: rng.randint(1, 4)] + other[::-1][: rng.randint(2, 4)]
            words.append(one if rng.random() < known else made_up)
        return words

    def _value(
        self, old: Sentence, name: str | None, is_generated: bool, rng: random.Random
    ) -> Sequence[str]:
        slot = self.slots.get(name or "")
        if is_generated and slot and not slot.type and rng.random() < _STRANGE_VALUES:
            # An unlisted value may share a word with a listed one: desk lamp, Bob Dylan.
            kept = old[: rng.randrange(len(old))]
            return [*kept, *self._strange(rng, 0)]
        if is_generated and name in self.named and rng.random() < _SPELT_NAMES:
            is_written = all(map(can_be_spelt, old))
            return self._tokens(self._spell(join(old), rng)) if is_written else old
        if is_generated and name in self.named and rng.random() < _PARTS:
            return rng.choice([old[:1], old[-1:]])
        if (name in self.forms or self.values.get(name)) and rng.random() < _SWAPPED:
            old = self._draw(name, rng) or old
        if self.similar and name in self.scarce and rng.random() < _SIMILAR:
            at = rng.randrange(len(old))
            old = (*old[:at], rng.choice(self.similar(old[at]) or old[at:][:1]), *old[at + 1 :])
        if (
            self.similar
            and is_generated
            and slot
            and slot.open
            and self.listed
            and rng.random() < _COMPOUNDS
        ):
            return (*self._tokens(rng.choice(rng.choice(self.listed))), old[-1])
        return old

    def _padded(self, gap: Sentence, beside: Sequence[Span], rng: random.Random) -> Sentence:
        """Now and then put strange words into a gap, but not where an open value could end."""
        places = range(len(gap) + 1)
        if any((slot := self.slots.get(s.label.slot or "")) is None or slot.open for s in beside):
            places = places[1:-1]
        if not places or rng.random() >= _STRANGE_GAPS:
            return gap
        at = rng.choice(places)
        return (*gap[:at], *self._strange(rng, 0.5), *gap[at:])

    def apply(self, example: Example, rate: float, rng: random.Random) -> Example:
        """Rewrite an example at some rate, which is doubled for one from a template."""
        if not example.spans or rng.random() >= rate * (1 + example.generated):
            return example
        old, done = example.sentence.tokens, 0
        is_generated = example.generated and bool(self.outside)
        new: list[str] = []
        spans = []

        def gap(end: int, number: int) -> Sentence:
            beside = example.spans[max(0, number - 1) : number + 1]
            return self._padded(old[done:end], beside, rng) if is_generated else old[done:end]

        for number, (start, end, item) in enumerate(example.spans):
            value = self._value(old[start:end], item.slot, is_generated, rng)
            new += gap(start, number)
            spans.append(Span(len(new), len(new) + len(value), item.with_value(join(value))))
            new += value
            done = end
        sentence = example.sentence._replace(tokens=(*new, *gap(len(old), len(spans))))
        return example._replace(sentence=sentence, spans=spans)
