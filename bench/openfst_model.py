"""A concept decoder's models as OpenFst transducers, which read words and write parts."""

import math
from collections.abc import Iterator, Mapping

import pywrapfst as fst

from slu.concepts.automata import START, UNKNOWN
from slu.concepts.decoder import Decoder
from slu.concepts.model import Prepared
from slu.concepts.segments import CORE


def _add(machine: fst.VectorFst, i: int, j: int, read: int, write: int, rng: float) -> None:
    if rng > 0:
        machine.add_arc(i, fst.Arc(read, write, -math.log(rng), j))


def _spellings(key: str, pieces: Mapping[str, list[int]]) -> Iterator[tuple[int, ...]]:
    """Every way to spell a match key in known words."""
    if not key:
        yield ()
    for size in range(1, len(key) + 1):
        for label in pieces.get(key[:size], ()):
            yield from ((label, *rest) for rest in _spellings(key[size:], pieces))


def _add_values(machine: fst.VectorFst, decoder: Decoder, labels: Mapping[str, int]) -> None:
    classes, scales, parts = decoder.model.classes, decoder.scales, decoder.automata.end
    pieces: dict[str, list[int]] = {}
    for word, label in labels.items():
        pieces.setdefault(word.replace("'", ""), []).append(label)
    text, first = (
        "".join(map(chr, classes.packed.forms.keys.letters)),
        classes.packed.forms.keys.first,
    )
    trie: dict[tuple[int, int], int] = {}
    for form, slot in enumerate(classes.packed.forms.slot):
        rng = math.exp(scales.value_scale * classes.packed.forms.score[form] - scales.word_penalty)
        for spelling in _spellings(text[first[form] : first[form + 1]], pieces):
            for part in (decoder.model.part_slot == slot).nonzero()[0].tolist():
                state = part
                for label in spelling[:-1]:
                    if (state, label) not in trie:
                        trie[state, label] = machine.add_state()
                        _add(machine, state, trie[state, label], label, 0, 1)
                    state = trie[state, label]
                _add(machine, state, parts + part, spelling[-1], 0, rng)


def lexical_model(decoder: Decoder, labels: Mapping[str, int]) -> fst.VectorFst:
    """Part `k` starts in state `k` and ends in state `parts + k`. Backing off is an epsilon,
    which is exact for the best path, since a seen pair is never less likely than its back-off."""
    models, parts = decoder.words, decoder.automata.end
    rows: dict[int, list[int]] = {}
    for word, label in labels.items():
        rows.setdefault(decoder.automata.vocabulary.get(word, UNKNOWN), []).append(label)
    machine = fst.VectorFst()
    machine.add_states(2 * parts)
    after = [{START: k} | {row: machine.add_state() for row in rows} for k in range(parts)]
    for k, states in enumerate(after):
        unigram = machine.add_state()
        for row, state in states.items():
            _add(machine, state, unigram, 0, 0, models.backoff[row, k])
            _add(machine, state, parts + k, 0, 0, models.ending[row, k])
            for label in rows.get(row, ()):
                _add(machine, unigram, state, label, 0, models.unigram[row, k])
    for row in [START, *rows]:
        for pair in range(models.first[row], models.first[row + 1]):
            states, word = after[models.part[pair]], int(models.word[pair])
            for label in rows.get(word, ()):
                _add(machine, states[row], states[word], label, 0, models.seen[pair])
    _add_values(machine, decoder, labels)
    return machine


def whole_model(
    lexical: fst.VectorFst, decoder: Decoder, context: tuple[str, ...]
) -> fst.VectorFst:
    """With the concept bigram of one context. It writes `k + 1` on entering a core `k`."""
    machine, parts = lexical.copy(), decoder.automata.end
    machine.set_start(machine.add_state())
    for earlier, row in enumerate(decoder.transitions(context)):
        state = machine.start() if earlier == parts else parts + earlier
        for k, (_, role) in enumerate(decoder.automata.parts):
            _add(machine, state, k, 0, k + 1 if role == CORE else 0, row[k])
        if row[parts]:
            machine.set_final(state, -math.log(row[parts]))
    return machine.arcsort("ilabel")


def acceptor(decoder: Decoder, prepared: Prepared, labels: Mapping[str, int]) -> fst.VectorFst:
    machine, graph, weights = fst.VectorFst(), prepared.graph, decoder.weights(prepared)[0]
    machine.add_states(graph.nodes)
    machine.set_start(0)
    machine.set_final(graph.nodes - 1)
    for (source, target, word, _), weight in zip(graph, weights, strict=True):
        label = labels[word] if word else 0
        machine.add_arc(source, fst.Arc(label, label, -weight, target))
    return machine.arcsort("olabel")
