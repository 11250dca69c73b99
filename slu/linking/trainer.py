"""Training the linker on recogniser output, with evidence from models that never saw it."""

import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from slu.concepts.counting import count
from slu.concepts.settings import ConceptSettings
from slu.concepts.training import read_samples
from slu.corpora.labels import resolve_items
from slu.corpora.utterances import Training
from slu.domain.elimination import Domain
from slu.domain.privacy import shared
from slu.domain.text import tokens
from slu.files import write_json
from slu.graph.settings import SIMULATED, TRANSCRIPT
from slu.linking import ngram_trainer
from slu.linking.candidates import Candidates
from slu.linking.confusion_trainer import Counts, count_pair
from slu.linking.confusions import FILE as CONFUSIONS_FILE
from slu.linking.confusions import Confusions
from slu.linking.decision import fit_trees
from slu.linking.generator import GROUPS, CandidateGenerator, Described, Sources, tabulate
from slu.linking.memory import FILE as MEMORY_FILE
from slu.linking.memory import Memory
from slu.linking.settings import LinkerSettings
from slu.linking.trees import Floats
from slu.linking.unseen import Labelled, vary
from slu.tagging.ensemble import Ensemble, copy_networks
from slu.tagging.prediction import Predictor, read_vocabulary
from slu.tagging.settings import MOST_PAIRED_LABELS
from slu.tagging.training_set import most_generated

log = logging.getLogger(__name__)


class Example(NamedTuple):
    """An utterance's evidence. One that `is_varied` teaches the trees, and is not remembered."""

    key: str
    described: Described
    right: list[bool]
    fold: int
    is_varied: bool


def _read(settings: LinkerSettings, training: Training, folds: dict[str, int]) -> list[Labelled]:
    """Read the training utterances, from real hypotheses alone if there are any.

    With transcripts beside them, the trees would trust a hypothesis too much.
    """
    real = [name for name in settings.train_on if name not in (TRANSCRIPT, SIMULATED)]
    found = []
    for set_name in training.sets:
        generated = training.data(set_name).generated
        for name in real or settings.train_on:
            found += [
                Labelled(
                    u if settings.context else replace(u, context=()),
                    transcript.text,
                    set(resolve_items(transcript.items, training.domain.ontology, u.now)),
                    folds[u.key],
                    transcript.items if u.key in generated else None,
                )
                for parted in training.parted(name, set_name)
                for u, transcript in parted.parts
                if not parted.whole.fault
            ]
    templated = [each for each in found if each.written is not None]
    most = most_generated(len({item for each in found for item in each.items if not item.slot}))
    if settings.encoder and len(templated) > most:
        found = [each for each in found if each.written is None]
        found += random.Random(0).sample(templated, most)
    return found


def _count_confusions(labelled: Iterable[Labelled], training: Training) -> Counts:
    phones = training.domain.pronouncer.phones
    counts: Counts = Counter()
    for each in labelled:
        reference = phones(tokens(each.transcript, training.domain.language))
        for path, probability in each.utterance.graph.nbest(3):
            count_pair(reference, phones(path), probability, counts)
    return counts


def _confusions(counts: Iterable[Counts]) -> Confusions:
    return Confusions((*pair, round(n, 3)) for pair, n in sum(counts, Counter()).items())


def _memory(examples: Iterable[Example]) -> Memory:
    """Count how often each key was right and proposed, if two utterances or more proposed it."""
    examples = [each for each in examples if not each.is_varied]
    kept = shared((each.key, chain.from_iterable(each.described.keys)) for each in examples)
    table = {key: [0, 0] for key in sorted(kept)}
    for each in examples:
        for keys, right in zip(each.described.keys, each.right, strict=True):
            for key in kept.intersection(keys):
                table[key][0] += right
                table[key][1] += 1
    return Memory(table)


def out_of_fold(
    settings: LinkerSettings, training: Training, directory: Path
) -> Iterator[tuple[Candidates, Example]]:
    """Write the evidence models, and yield each utterance's evidence from ones that lacked it."""
    training = training.restricted(settings.train_sets, settings.train_limit)
    fold_of = training.folds(settings.folds)
    labelled = _read(settings, training, fold_of)
    by_fold = [[each for each in labelled if each.fold == fold] for fold in range(settings.folds)]
    counts = [_count_confusions(each, training) for each in by_fold]
    write_json(directory / CONFUSIONS_FILE, _confusions(counts).counts)
    samples = read_samples(
        ConceptSettings(train_on=settings.train_on, context=settings.context), training
    )
    count(list(samples.values()), training.domain).save(directory)
    ngrams = ngram_trainer.train_folds(
        [(each.utterance, each.items, each.fold) for each in labelled], training.domain.pronouncer
    )
    ngram_trainer.mean(ngrams.values()).save(directory)
    reached, packed = 0, read_vocabulary(training.parts[0])
    for fold, classifier in ngrams.items():
        confusions = _confusions(counts[:fold] + counts[fold + 1 :])
        others = [each for key, each in samples.items() if fold_of.get(key) != fold]
        concepts = count(others, training.domain)
        worlds: list[tuple[Domain, list[Labelled]]] = [(training.domain, by_fold[fold])]
        if "unlisted" not in settings.without:
            worlds.append(vary(by_fold[fold], training, random.Random(fold)))
        for is_varied, (domain, utterances) in enumerate(worlds):
            if not utterances:
                continue
            tagger = Predictor.load(training.parts[fold + 1], domain, training.device)
            sources = Sources(Ensemble([tagger]), confusions, concepts, classifier, packed)
            generated = CandidateGenerator(settings, domain, sources).generate(
                each.utterance for each in utterances
            )
            for each, (found, described) in zip(utterances, generated, strict=True):
                right = [candidate.item in each.items for candidate in found.each]
                reached += 0 if is_varied else sum(right)
                yield found, Example(each.utterance.key, described, right, fold, bool(is_varied))
        log.info("collected the evidence of fold %d of %d", fold + 1, settings.folds)
    meant = max(1, sum(len(each.items) for each in labelled))
    log.info("the candidates hold %.1f%% of the training items", 100 * reached / meant)


def feature_table(
    examples: Sequence[Example],
) -> tuple[Floats, NDArray[np.bool_], NDArray[np.int64]]:
    """Return every candidate's features, whether it is right, and its fold."""
    folds = {each.fold for each in examples}
    memories = {fold: _memory(each for each in examples if each.fold != fold) for fold in folds}
    table = tabulate((each.described, memories[each.fold]) for each in examples)
    right = np.array([each for example in examples for each in example.right], np.bool_)
    return table, right, np.array([each.fold for each in examples for _ in each.right], np.int64)


def train(settings: LinkerSettings, training: Training, directory: Path) -> None:
    """Train from `training.parts`: the network to pack, and then one for each fold."""
    copy_networks(training.parts[:1], directory)
    if len(read_vocabulary(training.parts[0]).labels) > MOST_PAIRED_LABELS:
        settings = msgspec.structs.replace(settings, without=(*settings.without, "concepts"))
    examples = [example for _, example in out_of_fold(settings, training, directory)]
    trees, _ = fit_trees(*feature_table(examples), settings, training.seed, directory)
    # A kind of evidence that the trees do not name is not gathered in parsing.
    trees.save(directory, [name * (GROUPS[name] not in settings.without) for name in GROUPS])
    write_json(directory / MEMORY_FILE, _memory(examples).table, compact=True)
