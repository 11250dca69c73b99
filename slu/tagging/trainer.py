"""Training a tagger, whichever its decoder."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from slu.corpora.utterances import Training
from slu.scoring.semantic import count_matches, scores, total
from slu.tagging.examples import Example, Substitution, read_examples
from slu.tagging.features import Vocabulary, pooled
from slu.tagging.loop import Loop, shuffled_batches
from slu.tagging.settings import NetworkSettings
from slu.tagging.tagger import Tagger, by_length
from slu.tagging.word2vec import Vectors, read_vectors


def _draw(examples: Sequence[Example], chance: random.Random) -> list[Example]:
    return [
        example for example in examples if example.share >= 1 or chance.random() < example.share
    ]


@torch.inference_mode()
def evaluate(tagger: Tagger, examples: Sequence[Example]) -> dict[str, float]:
    """Loss, and F1 on spans and classes. A small set's F1 is noisy, so the score uses both."""
    network, vocabulary, loss, counts = tagger.network, tagger.vocabulary, 0.0, []
    for indices in by_length([len(example.sentence.tokens) for example in examples]):
        chosen = [examples[index] for index in indices]
        batch = tagger.featuriser.batch([example.sentence for example in chosen])
        states = network.encode(batch)
        loss += float(network.loss(states, batch, *tagger.featuriser.targets(chosen)))
        tags, _, classes = network.decode(states, batch, 1)
        for example, path, present in zip(
            chosen, tags.tolist(), classes.cpu().numpy() > 0.5, strict=True
        ):
            expected = [span._replace(label=span.label.label) for span in example.spans]
            spans = vocabulary.spans(path[: len(example.sentence.tokens)])
            items = [vocabulary.classes[k] for k in np.flatnonzero(present)]
            counts.append(count_matches([*expected, *example.classes], [*spans, *items]))
    f1, loss = scores(total(counts))["f1"], loss / len(examples)
    return {"valid_loss": loss, "valid_f1": f1, "score": f1 - loss}


@torch.no_grad()
def _initialise(
    tagger: Tagger, examples: Sequence[Example], settings: NetworkSettings, vectors: Vectors
) -> None:
    inputs = tagger.network.encoder.inputs
    for token, row in tagger.featuriser.token_ids.items():
        if token in vectors:
            inputs.tokens.weight[row] = torch.from_numpy(vectors[token])
    if tagger.vocabulary.acoustic_size:
        heard = torch.from_numpy(np.stack([pooled(e.sentence, settings) for e in examples]))
        inputs.acoustic_mean.copy_(heard.mean(dim=0))
        inputs.acoustic_scale.copy_(1 / heard.std(dim=0, correction=0).clamp(min=1e-3))


def _add_unseen(tagger: Tagger, vectors: Vectors) -> None:
    """Training would not move these rows, so they join the table afterwards, at no cost."""
    if unseen := [token for token in vectors if token not in tagger.featuriser.token_ids]:
        inputs, known = tagger.network.encoder.inputs, tagger.vocabulary.tokens
        rows = torch.from_numpy(np.stack([vectors[token] for token in unseen]))
        weight = inputs.tokens.weight.detach()
        inputs.tokens = nn.Embedding.from_pretrained(torch.cat([weight, rows.to(weight.device)]))
        tagger.featuriser.token_ids |= {token: len(known) + k for k, token in enumerate(unseen)}
        known += unseen


def train(
    settings: NetworkSettings, training: Training, directory: Path, embeddings: Path | None
) -> None:
    examples = read_examples(settings, training, settings.train_sets)
    held_out = _draw(read_examples(settings, training, ["valid"]), random.Random(0))
    vocabulary = Vocabulary.collect(examples, settings, training.domain)
    torch.manual_seed(training.seed)
    tagger = Tagger(vocabulary, settings, training.domain, training.device)
    vectors = read_vectors(embeddings, settings.embedding_size) if embeddings else {}
    _initialise(tagger, examples, settings, vectors)
    substitution = Substitution(examples, training.domain) if settings.substitution else None

    def losses(chance: random.Random) -> Iterator[Tensor]:
        drawn = _draw(examples, chance)
        if substitution:
            drawn = [
                substitution.apply(example, settings.substitution, chance) for example in drawn
            ]
        for chosen in shuffled_batches(
            drawn, lambda e: len(e.sentence.tokens), settings.batch_size, chance
        ):
            batch = tagger.featuriser.batch([example.sentence for example in chosen])
            states = tagger.network.encode(batch)
            yield (
                tagger.network.loss(states, batch, *tagger.featuriser.targets(chosen))
                / settings.batch_size
            )

    Loop(
        tagger.network,
        losses,
        lambda: evaluate(tagger, held_out),
        training.seed,
        settings.learning_rate,
        settings.epochs,
        settings.patience,
        settings.weight_decay,
        settings.averaging,
        settings.clip,
    ).run(directory)
    _add_unseen(tagger, vectors)
    tagger.save(directory)
