"""Training a tagger, whichever its encoder and decoder, on one domain or several."""

import logging
import random
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import batched
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor, nn

from slu.corpora.utterances import Training
from slu.errors import InputError
from slu.runtime.quantisation import is_costly
from slu.scoring.semantic import Counts, count_matches, scores, total
from slu.tagging.adaptation import Adversary, carry_over, share_inputs, start_halfway
from slu.tagging.examples import Example
from slu.tagging.features import pooled
from slu.tagging.loop import Loop
from slu.tagging.prediction import Predictor, by_length
from slu.tagging.settings import BILM, MOST_PAIRED_LABELS, NetworkSettings
from slu.tagging.starting import start_classes
from slu.tagging.tagger import Tagger
from slu.tagging.targets import targets
from slu.tagging.training_set import TrainingSet
from slu.tagging.word2vec import EDGE_WORD, Vectors, read_vectors

# Class vectors start near their places, and a pretrained encoder's states are easily swamped by
# our own features. So both move at this share of the heads' rate.
_CLASS_RATE = 0.25
_PART = 50

log = logging.getLogger(__name__)


def _matches(
    predictor: Predictor, examples: Sequence[Example], decoded: Sequence[np.ndarray]
) -> list[Counts]:
    (tags, _, classes, *_), vocabulary, counts = decoded, predictor.vocabulary, []
    for example, path, row in zip(examples, tags.tolist(), classes, strict=True):
        expected = [span._replace(label=span.label.label) for span in example.spans]
        spans = vocabulary.spans(path[: len(example.sentence.tokens)])
        items = [vocabulary.classes[k] for k in np.flatnonzero(row > 0.5)]
        counts.append(count_matches([*expected, *example.classes], [*spans, *items]))
    return counts


@torch.inference_mode()
def evaluate(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float]:
    """Return the loss, the F1, and a score that uses both, since a small set's F1 is noisy."""
    network, loss, counts = tagger.network, 0.0, list[Counts]()
    for indices in by_length([len(example.sentence.tokens) for example in examples]):
        chosen = [examples[index] for index in indices]
        batch = tagger.batch([example.sentence for example in chosen])
        states = network.encode(batch)
        loss += float(network.loss(states, batch, targets(tagger, chosen)))
        outputs = network.outputs(states, batch)
        counts += _matches(tagger, chosen, tagger.search(batch.lengths, 1, outputs))
    f1, loss = scores(total(counts))["f1"], loss / max(1, len(examples))
    return {"valid_loss": loss, "valid_f1": f1, "score": f1 - loss}


def _loses_little(tagger: Tagger, quantised: Predictor, examples: Sequence[Example]) -> bool:
    """Tell whether a network in 8 bits keeps its F1, judged on each of several parts of a set."""

    def f1(predictor: Predictor, part: Sequence[Example]) -> float:
        batch = predictor.featuriser.batch([example.sentence for example in part])
        return float(scores(total(_matches(predictor, part, predictor.decode(batch, 1))))["f1"])

    losses = [f1(tagger, part) - f1(quantised, part) for part in batched(examples, _PART)]
    log.info("8 bits cost %.2f points of F1", sum(losses) / max(1, len(losses)))
    return not is_costly(losses)


@torch.no_grad()
def _initialise(tagger: Tagger, training_set: TrainingSet, vectors: Vectors) -> None:
    inputs = tagger.network.encoder.inputs
    for token, row in tagger.featuriser.token_ids.items():
        if token in vectors:
            inputs.tokens.weight[row] = torch.from_numpy(vectors[token])
    if tagger.vocabulary.acoustic_size:
        acoustic = torch.from_numpy(
            np.stack([pooled(e.sentence, training_set.settings) for e in training_set.examples])
        )
        inputs.acoustic_mean.copy_(acoustic.mean(dim=0))
        inputs.acoustic_scale.copy_(1 / acoustic.std(dim=0, correction=0).clamp(min=1e-3))


def _read_vectors(settings: NetworkSettings, training: Training) -> Vectors:
    """Return the starting embeddings. Those from our own LM lose the training's private words."""
    if settings.embeddings in ("none", BILM):
        return {}
    vectors = read_vectors(Path(settings.embeddings), settings.embedding_size)
    if vectors.pop(EDGE_WORD, None) is None:
        return vectors
    return {word: row for word, row in vectors.items() if word not in training.private_words}


def _add_unseen(tagger: Tagger, vectors: Vectors) -> None:
    """Add the vectors of words that training lacked, and sort the table so that none stands out."""
    inputs, numbers = tagger.network.encoder.inputs, tagger.featuriser.token_ids
    trained = inputs.tokens.weight.numpy(force=True)
    rows = vectors | {token: trained[number] for token, number in numbers.items()}
    tagger.vocabulary.tokens = sorted(rows)
    table = torch.from_numpy(np.stack([rows[token] for token in tagger.vocabulary.tokens]))
    inputs.tokens = nn.Embedding.from_pretrained(table.to(tagger.device))
    numbers.update({token: number for number, token in enumerate(tagger.vocabulary.tokens)})


def _fit(
    taggers: Sequence[Tagger], sets: Sequence[TrainingSet], seed: int, directory: Path
) -> None:
    """Train the first tagger. Any others are source domains, which share its encoder."""
    settings, device = sets[0].settings, taggers[0].device
    model = nn.ModuleList(tagger.network for tagger in taggers)
    adversary = Adversary(taggers, settings.adapt.adversary).to(device) if taggers[1:] else None
    model.extend([adversary] if adversary else [])

    def losses(rng: random.Random) -> Iterator[Tensor]:
        batches = [(n, batch) for n, each in enumerate(sets) for batch in each.batches(rng)]
        for number, chosen in rng.sample(batches, len(batches)):
            tagger, network = taggers[number], taggers[number].network
            batch = tagger.batch([example.sentence for example in chosen])
            states = network.encode(batch, is_quick=True)
            loss = network.loss(states, batch, targets(tagger, chosen))
            yield (
                loss + adversary(states, batch, number) if adversary else loss
            ) / settings.batch_size

    start_classes(taggers[0], sets[0])
    rates = {}
    if settings.encoder:
        rates = {
            "0.encoder.model.": settings.encoder.learning_rate,
            "0.classifier.vectors": _CLASS_RATE * settings.learning_rate,
            "0.encoder.features.": _CLASS_RATE * settings.learning_rate,
        }
    Loop(
        model,
        losses,
        lambda: evaluate(taggers[0], sets[0].held_out),
        seed,
        settings.learning_rate,
        settings.epochs,
        settings.patience,
        settings.weight_decay,
        settings.averaging,
        settings.clip,
        rates=rates,
    ).run(directory)


def _starting_point(
    settings: NetworkSettings,
    training: Training,
    sources: list[TrainingSet],
    directory: Path,
    vectors: Vectors,
) -> Tagger:
    """Return the network to fine-tune: a packed model's, or one trained on the sources."""
    if settings.adapt.model:
        folder = Path(settings.adapt.model) / "network1"
        if not folder.is_dir():
            raise InputError(f"{settings.adapt.model} is not a packed tagger or linker.")
        return Tagger.load(folder, training.domain, training.device)
    training_set = TrainingSet.pooled(sources)
    vocabulary = training_set.vocabulary()
    tagger = Tagger(vocabulary, training_set.settings, training_set.domain, training.device)
    _initialise(tagger, training_set, vectors)
    _fit([tagger], [training_set], training.seed, directory / ".sources")
    return tagger


def train(
    settings: NetworkSettings,
    training: Training,
    directory: Path,
    fold: tuple[int, int] | None = None,
) -> None:
    """Train a network into `directory`. A `fold` of (k, n) leaves out fold k of n, from 0."""
    training = training.restricted(settings.train_sets, settings.train_limit)
    each = [TrainingSet.read(settings, training)]
    vectors = _read_vectors(settings, training)
    each[0].public = each[0].public | vectors.keys()
    vocabulary = each[0].vocabulary()
    if settings.decoder == "crf" and len(vocabulary.labels) > MOST_PAIRED_LABELS:
        log.info(
            "%d labels are too many for a CRF, so each tag stands alone", len(vocabulary.labels)
        )
        each[0].settings = settings = replace(settings, decoder="softmax")
    if fold:
        # A fold only gives evidence, which needs the whole set's labels and classes, and no cuts.
        folds = training.folds(fold[1])
        each[0].examples = [e for e in each[0].examples if folds[e.key] != fold[0]]
        seen, each[0].learns_cuts = each[0].vocabulary(), False
        vocabulary = replace(vocabulary, tokens=seen.tokens, subwords=seen.subwords, has_cuts=False)
    sources = [TrainingSet.of_source(settings, Path(path)) for path in settings.adapt.sources]
    each[0].donors = [example for training_set in sources for example in training_set.examples]
    torch.manual_seed(training.seed)
    vocabularies, source = [vocabulary], None
    if settings.adapt.method == "finetune":
        source = _starting_point(settings, training, sources, directory, vectors)
        share_inputs([vocabulary, replace(source.vocabulary)])
        torch.manual_seed(training.seed)
    elif settings.adapt.method == "adversarial":
        if settings.encoder:
            raise InputError(
                "adversarial adaptation shares a BLSTM. With an encoder, use finetune."
            )
        each += sources
        vocabularies += [s.vocabulary() for s in each[1:]]
        share_inputs(vocabularies)
    taggers = [
        Tagger(v, s.settings, s.domain, training.device)
        for v, s in zip(vocabularies, each, strict=True)
    ]
    _initialise(taggers[0], each[0], vectors)
    if source:
        (start_halfway if sources else carry_over)(source, taggers[0])
    _fit(taggers, each, training.seed, directory)
    _add_unseen(taggers[0], vectors)
    taggers[0].save(directory)
    # A BLSTM is too small to gain from 8 bits.
    judge = partial(_loses_little, taggers[0], examples=each[0].held_out)
    taggers[0].export(directory, judge if settings.encoder else None)
