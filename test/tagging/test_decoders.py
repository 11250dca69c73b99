from itertools import product

import pytest
import torch
import torchcrf
from torch import nn

from slu.tagging import search
from slu.tagging.crf import CrfDecoder
from slu.tagging.focus import FocusDecoder

TAGS, SIZE = 3, 6
LENGTHS = torch.tensor([4, 1, 3])
MASK = torch.arange(4) < LENGTHS[:, None]


@pytest.fixture(params=range(3))
def states(request):
    torch.manual_seed(request.param)
    return 3 * torch.randn(len(LENGTHS), 4, SIZE)


def decode(find, decoder, states, mask, beam):
    arrays = (each.detach().numpy() for each in decoder(states, torch.zeros(())))
    return [torch.as_tensor(each) for each in find(mask.sum(1).numpy(), beam, *arrays)]


def crf_scores(decoder, states):
    """The score of every tag sequence of one sentence."""
    emissions, moves = decoder.output(states), decoder.transitions
    return {
        path: sum(emissions[t, tag] for t, tag in enumerate(path))
        + sum(moves[a, b] for a, b in zip((TAGS, *path), (*path, TAGS), strict=True))
        for path in product(range(TAGS), repeat=len(states))
    }


def test_the_crf_equals_enumeration(states):
    decoder = CrfDecoder(SIZE, TAGS)
    nn.init.normal_(decoder.transitions)
    gold = torch.randint(TAGS, MASK.shape)
    best, marginals = decode(search.crf, decoder, states, MASK, 1)
    expected = 0
    for row, length in enumerate(LENGTHS):
        scores = crf_scores(decoder, states[row, :length])
        partition = torch.stack(list(scores.values())).logsumexp(0)
        expected += partition - scores[tuple(gold[row, :length].tolist())]
        assert tuple(best[row, :length].tolist()) == max(scores, key=scores.get)
        for t, tag in product(range(length), range(TAGS)):
            share = sum((s - partition).exp() for path, s in scores.items() if path[t] == tag)
            assert marginals[row, t, tag].item() == pytest.approx(share.item(), abs=1e-5)
    loss = decoder.loss(states, gold, MASK)
    torch.testing.assert_close(loss, expected)
    ours, theirs = (torch.autograd.grad(x, list(decoder.parameters())) for x in (loss, expected))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)


def test_the_crf_equals_pytorch_crf_on_a_long_sharp_sentence():
    torch.manual_seed(0)
    decoder, peer = CrfDecoder(SIZE, 9), torchcrf.CRF(9, batch_first=True)
    moves = decoder.transitions.data
    peer.transitions.data = moves[:9, :9]
    peer.start_transitions.data, peer.end_transitions.data = moves[9, :9], moves[:9, 9]
    states, gold = 60 * torch.randn(1, 500, SIZE), torch.randint(9, (1, 500))
    mask = torch.ones(1, 500, dtype=torch.bool)
    expected = -peer(decoder.output(states), gold)
    torch.testing.assert_close(decoder.loss(states, gold, mask), expected, rtol=1e-4, atol=0)
    assert decode(search.crf, decoder, states, mask, 1)[0].tolist() == peer.decode(
        decoder.output(states)
    )


@torch.no_grad()
def test_a_wide_beam_finds_the_best_sequence_of_the_focus_decoder(states):
    decoder = FocusDecoder(SIZE, TAGS).eval()
    for parameter in decoder.parameters():
        nn.init.normal_(parameter)
    best, marginals = decode(search.focus, decoder, states, MASK, TAGS**4)
    for row, length in enumerate(LENGTHS):
        paths = torch.tensor(list(product(range(TAGS), repeat=length)))
        scores = decoder.scores(states[row, :length].expand(len(paths), -1, -1), paths)
        totals = scores.log_softmax(2).gather(2, paths[:, :, None]).sum((1, 2))
        assert best[row, :length].tolist() == paths[totals.argmax()].tolist()
        expected = (nn.functional.one_hot(paths) * totals.exp()[:, None, None]).sum(0)
        torch.testing.assert_close(marginals[row, :length], expected)
