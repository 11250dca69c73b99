"""From a data directory to the samples that the concept models are counted from."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from slu.concepts.anchors import Example
from slu.concepts.counting import Sample, count
from slu.concepts.settings import ConceptSettings
from slu.corpora.utterances import Training
from slu.domain.items import Item
from slu.domain.quantities import FIXED_NOW
from slu.domain.tags import Span, in_units
from slu.domain.text import MAX_TOKENS, tokenize
from slu.errors import InputError
from slu.graph.settings import TRANSCRIPT
from slu.graph.utterance import Utterance


def example(
    text: str, items: Iterable[Item], spans: Sequence[Span] | None, language: str
) -> Example:
    """Tokenise a labelled sentence. `spans` count characters of `text`."""
    units = tokenize(text, language)
    tagged = None if spans is None else tuple(in_units(spans, units))
    return Example(tuple(unit.text for unit in units), tuple(items), tagged)


def add_hypotheses(
    samples: Mapping[str, Sample], utterances: Iterable[Utterance], settings: ConceptSettings
) -> None:
    for utterance in utterances:
        if sample := samples.get(utterance.key):
            best = utterance.graph.nbest(settings.train_nbest)
            total = sum(share for _, share in best) / settings.hypothesis_weight
            for sentence, share in best:
                sample.sentences[sentence] = sample.sentences.get(sentence, 0.0) + share / total


def read_samples(settings: ConceptSettings, training: Training) -> dict[str, Sample]:
    """Return the training sets' samples by key. `count` takes any subset of them."""
    samples, language = {}, training.domain.language
    for set_name in training.sets:
        data = training.data(set_name)
        for key, items in data.semantic.items():
            transcript = example(data.text.get(key, ""), items, data.spans.get(key), language)
            transcript = transcript._replace(
                now=data.now.get(key, FIXED_NOW), is_hypothesis=key in data.untranscribed
            )
            if key in data.text and len(transcript.words) <= MAX_TOKENS:
                own = {transcript.words: 1.0} if TRANSCRIPT in settings.train_on else {}
                context = data.context.get(key, ()) if settings.context else ()
                samples[key] = Sample(transcript, own, context)
        for name in settings.train_on:
            if name != TRANSCRIPT:
                add_hypotheses(samples, training.utterances(name, set_name), settings)
    if not any(sentence for sample in samples.values() for sentence in sample.sentences):
        raise InputError(f"{data.path} has no words to learn from. Check `text`, and `train_on`.")
    return samples


def train(settings: ConceptSettings, training: Training, directory: Path) -> None:
    count(list(read_samples(settings, training).values()), training.domain).save(directory)
