"""Where a pretrained encoder's class vectors start: at the mean of their examples and names."""

import logging
import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain

import torch
from torch import Tensor
from torch.nn.functional import normalize

from slu.domain.items import Item
from slu.domain.text import tokens
from slu.tagging.background import Background, topics
from slu.tagging.examples import Example
from slu.tagging.features import Sentence
from slu.tagging.prediction import by_length
from slu.tagging.prototypes import ABSENT, PrototypeClassifier
from slu.tagging.tagger import Tagger
from slu.tagging.targets import kind_of
from slu.tagging.training_set import TrainingSet

log = logging.getLogger(__name__)

_MOST_AVERAGED = 20
# How many examples a class's name counts as.
_NAME_WEIGHT = 2
# A topic is the domain's own if its sentences' mean cosine to the nearest class is above the first
# of these. So is a single sentence above the second.
_OWN_TOPIC, _OWN_SENTENCE = 0.36, 0.48


def _name(items: Sequence[Item]) -> tuple[str, ...]:
    """Return the words of names such as `set_alarm` and `PlayMusic`."""
    written = " ".join(part for item in items for part in item if part)
    return tuple(tokens(re.sub(r"[_/]|(?<=[a-z])(?=[A-Z])", " ", written))) or ("it",)


def _encode(tagger: Tagger, head: PrototypeClassifier, sentences: Sequence[Sentence]) -> Tensor:
    vectors = head.centre.new_empty(len(sentences), len(head.centre))
    for indices in by_length([len(each.tokens) for each in sentences]):
        batch = tagger.batch([sentences[k] for k in indices])
        vectors[indices] = head.pool(tagger.network.encode(batch, is_quick=True), batch)
    return vectors


def _sums(tagger: Tagger, head: PrototypeClassifier, groups: Sequence[list[Sentence]]) -> Tensor:
    """Return for each group the sum of its distinct sentences' directions from the centre."""
    distinct = [{each.tokens: each for each in group}.values() for group in groups]
    vectors = normalize(_encode(tagger, head, list(chain(*distinct))) - head.centre)
    return torch.stack([each.sum(dim=0) for each in vectors.split(list(map(len, distinct)))])


@torch.no_grad()
def start_classes(tagger: Tagger, training_set: TrainingSet) -> None:
    """Place the class vectors, and give the training set its names and its background."""
    if not isinstance(head := tagger.network.classifier, PrototypeClassifier):
        return
    tagger.network.eval()
    examples, classes = training_set.examples, tagger.vocabulary.classes
    members: dict[object, list[Sentence]] = defaultdict(list)
    for example in random.Random(0).sample(examples, len(examples)):
        for key in (kind_of(example), *example.classes):
            members[key] += [example.sentence][: _MOST_AVERAGED - len(members[key])]

    def spoken(words: tuple[str, ...]) -> Sentence:
        return Sentence(words, (), examples[0].sentence.acoustic)

    general = topics(training_set.domain.language)
    outside = [(topic, words) for topic, each in general.items() for words in each]
    far = _encode(tagger, head, [spoken(words) for _, words in outside])
    head.centre.copy_(far.mean(dim=0))
    far = normalize(far - head.centre)

    kinds = training_set.kinds
    valued = [item for item in classes if item.slot]
    # The user's own sentences that mean nothing come last. They are one more topic.
    groups = [members[key] for key in (*kinds, *valued, ())]
    names = [[spoken(_name(items))] for items in (*kinds, *([item] for item in valued))]
    *placed, unmeant = _sums(tagger, head, groups) + _NAME_WEIGHT * _sums(
        tagger, head, [*names, []]
    )
    inside = normalize(torch.stack(placed[: len(kinds)]))
    seen = {(kind_of(each), span.label.label) for each in examples for span in each.spans}
    # A label that needs no intent may go with any.
    free = {label for kind, label in seen if kind[0].slot}
    for row, kind in enumerate(kinds):
        has_label = [
            bool(kind[0].slot) or k in free or (kind, k) in seen for k in tagger.vocabulary.labels
        ]
        head.has_label[row] = torch.tensor(has_label)
    nearness = (far @ inside.T).max(dim=1).values
    numbers = torch.tensor([n for n, each in enumerate(general.values()) for _ in each])
    own = torch.stack([nearness[numbers == n].mean() > _OWN_TOPIC for n in range(len(general))])
    is_kept = (~own[numbers] & (nearness < _OWN_SENTENCE)).cpu()
    rows = [far[is_kept & (numbers == n)].sum(dim=0) for n in range(len(general))]
    rows.append(unmeant)
    head.offsets[len(inside) :] = ABSENT * ~torch.stack(rows).any(dim=1)
    of_class = dict(zip(valued, placed[len(kinds) :], strict=True))
    rows += [of_class.get(item, far[0]) for item in classes]
    head.vectors.copy_(torch.cat([inside, normalize(torch.stack(rows) + 1e-6)]))
    covered = [topic for topic, is_own in zip(general, own, strict=True) if is_own]
    log.info("topics of general talk that the domain covers: %s", ", ".join(covered) or "none")
    kept = [each for each, keep in zip(outside, is_kept, strict=True) if keep]
    training_set.background = Background(
        kept, training_set.domain, training_set.simulator, examples
    )
    training_set.similar = cache(tagger.network.encoder.similar)
    training_set.names = [
        Example("", spoken(_name(kind)), [], list(kind), teaches="classes")
        for kind in kinds
        if kind[0].slot is None
    ]
