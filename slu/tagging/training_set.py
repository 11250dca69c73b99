"""One domain's examples, and the batches that an epoch draws from them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from slu.corpora.simulation import Simulator
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.ontology import Ontology
from slu.graph.settings import TRANSCRIPT
from slu.tagging.background import Background
from slu.tagging.examples import Example, intents_of, read_examples
from slu.tagging.features import Vocabulary
from slu.tagging.joining import draw_joined, mix
from slu.tagging.loop import shuffled_batches
from slu.tagging.settings import NetworkSettings
from slu.tagging.substitution import Similar, Substitution
from slu.tagging.targets import collect_vocabulary, count_intents, list_kinds

# A small set is repeated to this size, so that an epoch has enough steps to be worth judging.
_LEAST_EPOCH = 800
_BORROWED_AN_EPOCH = 300
# Sentences from outside the domain, as a share of an epoch's own.
_BACKGROUND = 0.25


def most_generated(kinds: int) -> int:
    """Return how many generated sentences a pretrained encoder reads at a time. They are alike."""
    return max(1000, 50 * kinds)


def _draw(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    return [each for each in examples if each.share >= 1 or rng.random() < each.share]


@dataclass
class TrainingSet:
    settings: NetworkSettings
    domain: Domain
    examples: list[Example]
    held_out: list[Example]
    # Words that a vocabulary may hold although only one utterance has them.
    public: set[str] = field(default_factory=set)
    # Other domains' examples, whose values may stand in the slots of the same name.
    donors: list[Example] = field(default_factory=list)
    # Sentences of several groups, whose parts are among `examples`.
    wholes: list[Example] = field(default_factory=list)
    learns_cuts: bool = False
    # For class vectors: the kinds of sentence, their names as sentences, and general talk.
    kinds: list[tuple[Item, ...]] = field(default_factory=list)
    names: list[Example] = field(default_factory=list)
    background: Background | None = None
    simulator: Simulator | None = None
    similar: Similar | None = None

    @classmethod
    def read(cls, settings: NetworkSettings, training: Training) -> "TrainingSet":
        training = training.restricted(settings.train_sets, settings.train_limit)
        valid = _draw(read_examples(settings, training, ["valid"]), random.Random(0))
        every = read_examples(settings, training, training.sets)
        examples, held_out = ([e for e in each if not e.cuts] for each in (every, valid))
        found = cls(settings, training.domain, examples, held_out, training.listed_words)
        found.wholes = [each for each in every if each.cuts]
        # Where the labels give two intents with no groups, an answer must do so too.
        are_commands = any(map(intents_of, examples)) and max(count_intents(examples)) == 1
        found.learns_cuts = bool(found.wholes) or are_commands
        if settings.encoder and settings.train_on != (TRANSCRIPT,):
            found.simulator = training.simulator
        return found

    @classmethod
    def of_source(cls, settings: NetworkSettings, data: Path) -> "TrainingSet":
        """Read another domain's transcripts from a directory with train/, valid/ and lang/."""
        training = Training(Domain.load(data / "lang"), Workspace(data, data), seed=0)
        plain = replace(
            settings, train_on=(TRANSCRIPT,), train_sets=("train",), train_limit=0, acoustic="none"
        )
        return cls.read(plain, training)

    @classmethod
    def pooled(cls, each: Sequence["TrainingSet"]) -> "TrainingSet":
        """Merge several domains into one, without their lexicons."""
        settings = replace(each[0].settings, lexicon_features=False)
        examples = [example for training_set in each for example in training_set.examples]
        held_out = [example for training_set in each for example in training_set.held_out]
        public = {word for training_set in each for word in training_set.public}
        return cls(settings, Domain(Ontology(each[0].domain.language)), examples, held_out, public)

    def vocabulary(self) -> Vocabulary:
        found = collect_vocabulary(self.examples, self.settings, self.domain, self.public)
        self.kinds = self.kinds or list_kinds(self.examples)
        return replace(found, has_cuts=self.learns_cuts)

    @cached_property
    def _substitution(self) -> Substitution:
        return Substitution(self.examples + self.donors, self.domain, self.similar)

    @cached_property
    def _borrowed(self) -> list[Example]:
        """The donors that use only our tags. Training on them keeps the common slots learnt."""
        labels = {span.label.label for example in self.examples for span in example.spans}
        return [
            each._replace(teaches="tags")
            for each in self.donors
            if self.settings.acoustic == "none" and {s.label.label for s in each.spans} <= labels
        ]

    def batches(self, rng: random.Random) -> list[list[Example]]:
        drawn = _draw(self.examples, rng) or self.examples
        drawn = drawn * math.ceil(_LEAST_EPOCH / len(drawn))
        generated = [each for each in drawn if each.generated]
        most = most_generated(len(self.kinds))
        if self.settings.encoder and len(generated) > most:
            drawn = [each for each in drawn if not each.generated]
            drawn += rng.sample(generated, most)
        if rate := self.settings.substitution:
            drawn = [self._substitution.apply(example, rate, rng) for example in drawn]
        drawn = mix(drawn, rng) if self.settings.encoder else drawn
        own = list(drawn)
        if self.learns_cuts:
            drawn += draw_joined(own, self.domain.language, rng) + _draw(self.wholes, rng)
        if self.background:
            drawn += self.background.draw(int(_BACKGROUND * len(own)), own, rng) + self.names
        drawn += rng.sample(self._borrowed, min(_BORROWED_AN_EPOCH, len(self._borrowed)))
        return shuffled_batches(
            drawn, lambda e: len(e.sentence.tokens), self.settings.batch_size, rng
        )
