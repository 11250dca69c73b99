"""Which utterances of a log a model would learn most from, if someone labelled them."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import Any

from slu.corpora.datadir import Turn, parse_time
from slu.domain.items import format_items
from slu.domain.parse import Parse
from slu.domain.text import tokens
from slu.errors import InputError
from slu.graph.utterance import Utterance
from slu.model import Model

# A word that has been picked once is worth this share of what it was.
_SEEN = 0.3
# The intent's share of an answer's doubt, and how much more a refusal is doubted than it says.
_INTENT, _REFUSED = 0.7, 3


def _doubt(parse: Parse) -> float:
    """Return how likely the answer is to be wrong, counting its intent most."""
    if not parse.items:
        # A request in new words is refused more surely than it should be.
        return min(1.0, _REFUSED * (1 - parse.confidence))
    intents = [each.confidence for each in parse.scored_items if each.item.slot is None]
    if not intents:
        return 1 - parse.confidence
    return 1 - _INTENT * parse.in_domain * min(intents) - (1 - _INTENT) * parse.confidence


def _pick(features: Sequence[set[Any]], doubts: Sequence[float], count: int) -> list[int]:
    """Pick greedily the utterances whose words carry most of the log's doubt, each word once.

    So a doubtful wording that many share comes before a lone oddity, and picks are not alike.
    """
    mass, uses = Counter[Any](), Counter[Any]()
    for own, doubt in zip(features, doubts, strict=True):
        mass.update(dict.fromkeys(own, doubt))
        uses.update(own)
    worth = {each: (mass[each] * mass[each] / uses[each]) ** 0.5 for each in mass}

    def cost(number: int) -> float:
        own = features[number]
        return -doubts[number] * math.fsum(worth[each] for each in own) / math.pow(len(own), 0.7)

    queue, picked = sorted((cost(n), n) for n in range(len(features))), list[int]()
    while queue and len(picked) < count:
        _, number = heapq.heappop(queue)
        # A pick only ever lowers the others' worth, so one that still leads is the best.
        if queue and (now := (cost(number), number)) > queue[0]:
            heapq.heappush(queue, now)
            continue
        picked.append(number)
        for each in features[number]:
            worth[each] *= _SEEN
    return picked


def _utterance(model: Model, turn: Turn) -> Utterance:
    hypotheses = [each.text for each in turn.hyps["given"]]
    try:
        utterance = model.utterance(hypotheses, format_items(turn.context or ()), turn.key)
    except InputError as error:
        raise InputError(f"{turn.key}: {error}") from None
    now = turn.tables.get("now")
    return replace(utterance, now=parse_time(now) if now else datetime.now())


def suggest(model: Model, turns: Sequence[Turn], count: int) -> list[Turn]:
    """Return up to `count` distinct turns, the most useful first, with the model's labels."""
    distinct: dict[tuple[tuple[str, ...], str], Turn] = {}
    for turn in turns:
        if words := tuple(tokens(turn.hyps["given"][0].text, model.domain.language)):
            distinct.setdefault((words, format_items(turn.context or ())), turn)
    kept = list(distinct.values())
    parses = [parse for _, parse in model.decode((_utterance(model, t) for t in kept), model.input)]
    features = [{*words, *map(" ".join, pairwise(words))} for words, _ in distinct]
    typed, found = model.domain.ontology.typed, []
    for number in _pick(features, list(map(_doubt, parses)), count):
        turn, parse = kept[number], parses[number]
        # A typed value is labelled as it was said, since "tomorrow" resolves anew each day.
        said = [
            each._replace(item=each.item.with_value(each.heard))
            if each.item.slot in typed and each.heard
            else each
            for each in parse.scored_items
        ]
        ungrouped, groups = replace(parse, scored_items=said).meaning
        text = turn.text or parse.text
        found.append(replace(turn, text=text, items=[*ungrouped], groups=[*map(list, groups)]))
    return found
