"""From training examples to a network's vocabulary, and to the targets of its loss."""

import logging
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

import numpy as np
from torch import Tensor

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.locate import is_spoken
from slu.domain.privacy import shared
from slu.tagging.examples import Example
from slu.tagging.features import Featuriser, Vocabulary, context_names, pooled, subwords
from slu.tagging.settings import NetworkSettings

log = logging.getLogger(__name__)


def choose_classes(examples: Sequence[Example], domain: Domain) -> list[Item]:
    """Return the items with no spoken value, and the untyped values that often have no span."""
    missed: dict[Item, set[str]] = defaultdict(set)
    for example in examples:
        for item in example.classes:
            missed[item].add(example.key)
    typed = domain.ontology.typed
    classes = [
        item
        for item, keys in missed.items()
        if (len(keys) > 2 and item.slot not in typed) or not is_spoken(item, domain.ontology)
    ]
    log.info(
        "%d sentence classes; %d rare values have no span", len(classes), len(missed) - len(classes)
    )
    return sorted(classes, key=str)


def has_one_intent(examples: Iterable[Example]) -> bool:
    """Tell whether every sentence has exactly one item without a slot, as intent corpora do."""
    return set(Counter(sum(item.slot is None for item in e.classes) for e in examples)) == {1}


def collect_vocabulary(
    examples: Sequence[Example], settings: NetworkSettings, domain: Domain, public: Container[str]
) -> Vocabulary:
    """Return the sorted vocabulary, less the words that only one utterance has.

    `public` words stay in any case. The others train the row of the unknown word.
    """
    sentences = [example.sentence for example in examples]
    seen = {token for sentence in sentences for token in sentence.tokens}
    words = shared((example.key, example.sentence.tokens) for example in examples)
    words |= {word for word in seen if word in public}
    parts = {word: subwords(word, domain.pronouncer) if settings.subwords else [] for word in seen}
    kept_parts = shared(parts.items()) & shared(
        (example.key, parts[token]) for example in examples for token in example.sentence.tokens
    )
    context = {name for s in sentences if settings.context for name in context_names(s.context)}
    lexicons = [slots[0] for _, slots in domain.closed]
    # Slots that read the same phrases share their features.
    typed = domain.ontology.typed.items()
    lexicons += {(slot.type, slot.range, slot.pattern): name for name, slot in typed}.values()
    return Vocabulary(
        tokens=["", *sorted(words)],
        subwords=["", *sorted(kept_parts)],
        context=["", *sorted(context)],
        lexicons=lexicons if settings.lexicon_features else [],
        acoustic_size=0 if settings.acoustic == "none" else len(pooled(sentences[0], settings)),
        labels=sorted({span.label.label for e in examples for span in e.spans}, key=str),
        classes=choose_classes(examples, domain),
        one_intent=has_one_intent(examples),
    )


def targets(featuriser: Featuriser, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """Return the tags, and the sentence classes, which are -1 where they are unknown."""
    tags = np.zeros((len(examples), max(len(e.sentence.tokens) for e in examples)), np.int64)
    classes = np.zeros((len(examples), len(featuriser.class_ids)), np.float32)
    for row, example in enumerate(examples):
        for start, end, item in example.spans:
            if (label := featuriser.label_ids.get(item.label)) is not None:
                tags[row, start:end] = 2 * label + 2
                tags[row, start] = 2 * label + 1
        for item in example.classes:
            if item in featuriser.class_ids:
                classes[row, featuriser.class_ids[item]] = 1
    classes[[example.borrowed for example in examples]] = -1
    return featuriser.tensor(tags), featuriser.tensor(classes)
