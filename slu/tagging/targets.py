"""From training examples to a network's vocabulary, and to the targets of its loss."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

import numpy as np

from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.locate import is_spoken
from slu.domain.privacy import shared
from slu.tagging.background import topics
from slu.tagging.examples import Example, intents_of
from slu.tagging.features import Vocabulary, context_names, pooled, subwords
from slu.tagging.network import Targets
from slu.tagging.settings import NetworkSettings
from slu.tagging.tagger import Tagger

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


def kind_of(example: Example) -> tuple[Item, ...]:
    """Return what picks an example's class vector: its intents, or else its first label, if any."""
    items = [*(span.label for span in example.spans), *example.classes]
    return intents_of(example) or tuple(item.label for item in items[:1])


def list_kinds(examples: Iterable[Example]) -> list[tuple[Item, ...]]:
    return sorted(set(map(kind_of, examples)) - {()}, key=str)


def count_intents(examples: Iterable[Example]) -> set[int]:
    """Return how many intents the examples that mean something have."""
    return {len(intents_of(each)) for each in examples if each.spans or each.classes}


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
    classes, has_prototypes = choose_classes(examples, domain), bool(settings.encoder)
    kinds = list_kinds(examples) if has_prototypes else []
    return Vocabulary(
        tokens=["", *sorted(words)],
        subwords=["", *sorted(kept_parts)],
        context=["", *sorted(context)],
        lexicons=lexicons if settings.lexicon_features else [],
        acoustic_size=0 if settings.acoustic == "none" else len(pooled(sentences[0], settings)),
        labels=sorted({span.label.label for e in examples for span in e.spans}, key=str),
        classes=classes,
        one_intent=count_intents(examples) == {1},
        prototypes=[[classes.index(i) for i in kind if i.slot is None] for kind in kinds],
        topics=(len(topics(domain.language)) + 1) * has_prototypes,
    )


def targets(tagger: Tagger, examples: Sequence[Example]) -> Targets:
    featuriser = tagger.featuriser
    tags = np.zeros((len(examples), max(len(e.sentence.tokens) for e in examples)), np.int64)
    classes = np.zeros((len(examples), len(featuriser.class_ids) + 1), np.float32)
    cuts = np.zeros(tags.shape, np.float32)
    for row, example in enumerate(examples):
        for start, end, item in example.spans:
            if (label := featuriser.label_ids.get(item.label)) is not None:
                tags[row, start:end] = 2 * label + 2
                tags[row, start] = 2 * label + 1
        for item in example.classes:
            if item in featuriser.class_ids:
                classes[row, featuriser.class_ids[item]] = 1
        classes[row, -1] = not (example.spans or example.classes)
        cuts[row, [at for at in example.cuts if at < len(example.sentence.tokens)]] = 1
    for name, table in (("tags", tags), ("classes", classes), ("cuts", cuts)):
        table[[example.teaches not in ("all", name) for example in examples]] = -1
    return Targets(*tagger.graph.tensors([tags, classes, cuts]))
