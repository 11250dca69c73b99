"""Training examples with their values swapped, so that a network learns slots from context."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress

from slu.domain.elimination import Domain
from slu.domain.tags import Span
from slu.domain.text import join, tokens
from slu.errors import InputError
from slu.graph.wordgraph import Sentence
from slu.tagging.examples import Example
from slu.values.codes import spell_out
from slu.values.grammar import has_grammar, load_grammar
from slu.values.reader import slot_reader

# Members of a shorter list (yes and no, verbs) rarely fit each other's sentences.
_LONG_LIST = 50
_SWAPPED = 0.7
_TYPED_PHRASES = 500
_SPELT_CODES = 0.7
_CODE = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-Z\d -]{4,}")


def _in_runs(code: str, rng: random.Random) -> str:
    """Cut a code at random, as recognisers do: `a b 12 3cd`."""
    return "".join(each + " " * (rng.random() < 0.5) for each in code if each.isalnum())


class Substitution:
    def __init__(self, examples: Iterable[Example], domain: Domain) -> None:
        self.language = domain.language
        self.values: dict[str | None, list[Sentence]] = defaultdict(list)
        self.forms: dict[str | None, list[str]] = {}
        self.spelt_share: dict[str | None, float] = {}
        closed = {slot for _, slots in domain.closed for slot in slots}
        uses, spelt = Counter[str | None](), Counter[str | None]()
        for example in examples:
            for start, end, item in example.spans if example.share == 1 else ():
                words = example.sentence.tokens[start:end]
                if item.slot not in closed:
                    self.values[item.slot].append(words)
                uses[item.slot] += 1
                spelt[item.slot] += sum(len(w) == 1 and w.isascii() for w in words) > 2
        for index, slots in domain.closed:
            forms = [form for form in index.forms if tokens(form, self.language)]
            are_codes = 2 * sum(bool(_CODE.fullmatch(form)) for form in forms) > len(forms)
            for slot in slots if are_codes or len(forms) > _LONG_LIST else ():
                self.forms[slot] = forms
                self.spelt_share[slot] = (
                    _SPELT_CODES if are_codes else spelt[slot] / (uses[slot] + 1)
                )
        if has_grammar(self.language):
            self._add_typed(domain)

    def _add_typed(self, domain: Domain) -> None:
        """Make half of each typed slot's phrases, or more, those of its grammar."""
        rng = random.Random(0)
        for name, slot in domain.ontology.slots.items():
            if slot.type and (seen := self.values.get(name)):
                reader = slot_reader(slot, self.language)
                # A range may be too narrow for the grammar to hit.
                with suppress(InputError):
                    drawn = [self._tokens(reader.generate(rng)[0]) for _ in range(_TYPED_PHRASES)]
                    self.values[name] = drawn + rng.sample(seen, min(len(seen), len(drawn)))

    def _tokens(self, text: str) -> Sentence:
        return tuple(tokens(text, self.language))

    def _spell(self, form: str, rng: random.Random) -> str:
        """Spell a code, or say a name and spell all or part of it."""
        if _CODE.fullmatch(form) and rng.random() < 0.6:
            return _in_runs(form, rng)
        grammar = load_grammar(self.language)
        if _CODE.fullmatch(form) or rng.random() < 0.3:
            return spell_out(form, grammar, rng)
        return f"{form} {spell_out(rng.choice([form, form.split()[-1]]), grammar, rng)}"

    def _draw(self, slot: str | None, rng: random.Random) -> Sentence:
        if slot not in self.forms:
            return rng.choice(self.values[slot])
        form, share = rng.choice(self.forms[slot]), self.spelt_share[slot]
        is_spelt = share and form.isascii() and rng.random() < share
        return self._tokens(self._spell(form, rng) if is_spelt else form)

    def apply(self, example: Example, rate: float, rng: random.Random) -> Example:
        if not example.spans or rng.random() >= rate:
            return example
        old, done = example.sentence.tokens, 0
        new: list[str] = []
        spans = []
        for start, end, item in example.spans:
            value: Sequence[str] = old[start:end]
            if (item.slot in self.forms or self.values.get(item.slot)) and rng.random() < _SWAPPED:
                value = self._draw(item.slot, rng) or value
            new += old[done:start]
            spans.append(Span(len(new), len(new) + len(value), item.with_value(join(value))))
            new += value
            done = end
        sentence = example.sentence._replace(tokens=(*new, *old[done:]))
        return example._replace(sentence=sentence, spans=spans)
