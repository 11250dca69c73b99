"""Candidate generation: by sound, by the taggers, by grammar, by spelling, and by concepts."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

import numpy as np

from slu.concepts.instantiation import Instantiator
from slu.concepts.system import ConceptSystem
from slu.domain.elimination import Domain
from slu.domain.items import Item
from slu.domain.numerals import continues_numeral
from slu.domain.text import join
from slu.graph.utterance import Utterance
from slu.linking import spans
from slu.linking.candidates import NO_FIT, Candidate, Candidates, Mention
from slu.linking.homophones import Homophones
from slu.linking.matches import Match, Matcher
from slu.linking.ngrams import NgramClassifier
from slu.linking.numbers import number_joints, renumbers_spelt
from slu.linking.searches import Found, Searcher, places
from slu.tagging.ensemble import Ensemble, Path
from slu.values.letters import has_spelt_run, is_often_spelt
from slu.values.reader import resolve_label

_SPAN_FLOOR = 0.05
_LABEL_FLOOR = 0.03
# A costly search is made for a slot that the taggers or the n-grams think at least this likely.
_EXPECTED = 0.02
_EXPECTED_LOG_ODDS = -2.0
_MOST_LISTS = 24
# Beside the values that the taggers mark, a typed slot gets this many of its best readings.
_READINGS = 8
# What stands for the probability of words that are on none of the tagged paths.
_UNTAGGED_PATH = 1e-3


class _Pool(dict[Item, Candidate]):
    def __missing__(self, item: Item) -> Candidate:
        return self.setdefault(item, Candidate(item))


class Proposer:
    def __init__(
        self,
        domain: Domain,
        ensemble: Ensemble,
        matcher: Matcher,
        concepts: ConceptSystem | None,
        ngrams: NgramClassifier,
        without: Collection[str],
    ) -> None:
        self.domain, self.ensemble, self.matcher = domain, ensemble, matcher
        self.concepts, self.ngrams, self.searcher = concepts, ngrams, Searcher(domain)
        self.homophones = Homophones(domain, ensemble.vocabulary.tokens)
        self.instantiator = Instantiator(domain)
        self.labels, self.classes = ensemble.vocabulary.labels, ensemble.vocabulary.classes
        self.spells, self.open_world = "spelling" not in without, "unlisted" not in without
        slots = domain.ontology.slots
        self.typed = [name for name in slots if slots[name].type and "grammar" not in without]
        self.often_spelt = {name for name in slots if self.spells and is_often_spelt(slots[name])}
        self._listed = {name for _, names in domain.closed for name in names}
        self._labels_of = cache(
            lambda *names: [k for k, label in enumerate(self.labels) if label.slot in names]
        )

    def propose(
        self, utterances: Sequence[Utterance], paths: int, beam: int
    ) -> Iterator[Candidates]:
        # Equal sentences share one prediction, and so their mentions.
        mentioned: dict[object, list[tuple[Item, Mention]]] = {}
        respelt = [self.homophones.respell(u) if self.open_world else (u, {}) for u in utterances]
        every = self.ensemble.tag([utterance for utterance, _ in respelt], paths, beam)
        for (utterance, replaced), tagged in zip(respelt, every, strict=True):
            found, unexpected = _Pool(), self._unexpected(utterance, tagged)
            candidates = Candidates(utterance, tagged, [], replaced)
            for number, path in enumerate(tagged):
                if path.prediction:
                    if (key := (id(path.prediction), unexpected)) not in mentioned:
                        mentioned[key] = list(self._mentions(path, unexpected))
                    for item, mention in mentioned[key]:
                        placed = mention._replace(path=number)
                        if named := self._as_written(item, placed, candidates):
                            found[named].mention(placed, path.probability)
            if any(path.tokens for path in tagged):
                self._add_readings(found, utterance, tagged, unexpected)
                self._add_spellings(found, utterance, tagged, unexpected)
                self._add_classes(found, utterance, tagged)
                self._add_concepts(found, utterance)
            yield candidates._replace(each=list(found.values()))

    def _unexpected(self, utterance: Utterance, tagged: Sequence[Path]) -> frozenset[str]:
        """Return the slots that are not worth searching for.

        These are typed slots and long lists that nothing points to, and all but the likeliest
        lists of a domain that has very many.
        """
        costly = frozenset([*self.typed, *self.often_spelt])
        if not costly and len(self.domain.closed) <= _MOST_LISTS:
            return costly
        begun = spans.begun(tagged, len(self.labels))
        odds = self.ngrams.log_odds(utterance, self.labels)[:, 1]
        expected = np.flatnonzero((begun > _EXPECTED) | (odds > _EXPECTED_LOG_ODDS))
        costly -= {self.labels[k].slot for k in expected}
        if len(self.domain.closed) <= _MOST_LISTS:
            return costly
        belief = begun + np.nan_to_num(1 / (1 + np.exp(-odds.clip(-30, 30))))
        likeliest = {self.labels[k].slot for k in np.argsort(-belief)[:_MOST_LISTS]}
        return costly | self._listed - likeliest - self.domain.own

    def _as_written(self, item: Item, mention: Mention, found: Candidates) -> Item | None:
        """Give a tagged span the input's own spelling, or in a typed slot its value, if any."""
        if mention.fit is not NO_FIT:
            return item
        value = found.heard(mention, self.domain.language)
        if item.slot in self.typed:
            return self.instantiator.read(item.with_value(value), found.utterance.now)
        return self.domain.spell(item.with_value(value))

    def _add_readings(
        self,
        found: _Pool,
        utterance: Utterance,
        tagged: Sequence[Path],
        unexpected: Collection[str],
    ) -> None:
        slots = [name for name in self.typed if name not in unexpected]
        for slot, readings in self.searcher.read(utterance, slots).items():
            best = list(dict.fromkeys(each.value for each in readings))[:_READINGS]
            self._add_searched(found, readings, tagged, [slot], best)

    def _add_spellings(
        self,
        found: _Pool,
        utterance: Utterance,
        tagged: Sequence[Path],
        unexpected: Collection[str],
    ) -> None:
        language = self.domain.language
        is_spelt = self.spells and any(has_spelt_run(path.tokens, language) for path in tagged)
        for index, slots in self.domain.closed:
            if any(
                name not in unexpected and (is_spelt or name in self.often_spelt) for name in slots
            ):
                values = self.searcher.spelt(utterance.graph, index)
                self._add_searched(found, values, tagged, slots, [each.value for each in values])

    def _add_searched(
        self,
        found: _Pool,
        values: Sequence[Found],
        tagged: Sequence[Path],
        slots: Sequence[str],
        best: Collection[str],
    ) -> None:
        """Add the `best` of the values that a search found, and those that the taggers mark."""
        labels = self._labels_of(*slots)
        mentions: dict[tuple[str, ...], list[tuple[int, Mention]]] = {}
        # Words that stand in several places are mentioned in all of them at once.
        first: dict[object, Found] = {}
        for each in values:
            first.setdefault((each.value, each.words), each)
        for each in first.values():
            if each.words not in mentions:
                place = each.words, each.before, each.after
                mentions[each.words] = list(self._place(tagged, labels, *place))
            for label, mention in mentions[each.words]:
                path = tagged[mention.path]
                if each.value not in best and mention.tagged[0] < _SPAN_FLOOR:
                    continue
                if each.form and self.open_world:
                    words = mention.elsewhere or path.tokens
                    start, end = (0, len(words)) if mention.elsewhere else mention[1:3]
                    if renumbers_spelt(words, start, end, each.form, self.domain.pronouncer):
                        continue
                candidate = found[self.labels[label].with_value(each.value)]
                probability = _UNTAGGED_PATH if mention.elsewhere else path.probability
                candidate.mention(mention._replace(closeness=each.closeness), probability)
                candidate.searched = candidate.searched or each.evidence

    def _place(
        self,
        tagged: Sequence[Path],
        labels: Sequence[int],
        words: tuple[str, ...],
        before: int,
        after: int,
    ) -> Iterator[tuple[int, Mention]]:
        """Yield the mentions of some words of the graph, each with its label."""
        located = [
            (number, *place)
            for number, path in enumerate(tagged)
            for place in places(words, path.tokens)
        ]
        elsewhere = () if located else words
        if elsewhere:
            number = next(n for n, path in enumerate(tagged) if path.tokens)
            size = len(tagged[number].tokens)
            start = min(before, size - 1)
            located = [(number, start, max(start + 1, size - after))]
        for number, start, end in located:
            path = tagged[number]
            assert path.prediction
            (rows,) = spans.describe(path.prediction.marginals, np.array([[start, end]], np.int64))
            for label, share in self._likely_labels(rows, labels):
                mention = Mention(number, start, end, rows[label].tolist(), share, False)
                if elsewhere or self.labels[label].slot not in self.typed:
                    yield label, mention._replace(elsewhere=elsewhere)
                elif whole := self._unless_cut(mention, path, label):
                    yield label, whole

    def _unless_cut(self, mention: Mention, path: Path, label: int) -> Mention | None:
        """Note what a mention cuts off a number, or refuse it if no other label has that."""
        if not self.open_world:
            return mention
        assert path.prediction
        words, language = path.tokens, self.domain.language
        edges = {mention.start: mention.start - 1, mention.end: mention.end}
        if self.labels[label].slot in self.typed:
            cut = [edges[at] for at in edges.keys() & number_joints(words, language)]
        else:
            inner = (at for at in edges if 0 < at < len(words))
            cut = [
                edges[at] for at in inner if continues_numeral(words[at - 1], words[at], language)
            ]
        if not cut:
            return mention
        unclaimed = path.prediction.marginals[cut][:, [0, 2 * label + 1, 2 * label + 2]].sum(axis=1)
        return None if unclaimed.max() > 0.5 else mention._replace(cut_off=tuple(cut))

    def _likely_labels(
        self, rows: spans.Floats, labels: Sequence[int]
    ) -> Iterator[tuple[int, float]]:
        """Yield a span's likeliest label of some, and any that are near, with their shares."""
        masses = rows[labels, 1].tolist()
        top, total = max(masses, default=0), sum(masses) + 1e-9
        for label, mass in zip(labels, masses, strict=True):
            if mass == top or mass > _LABEL_FLOOR:
                yield label, mass / total

    def _add_classes(self, found: _Pool, utterance: Utterance, tagged: Sequence[Path]) -> None:
        summed = np.sum(
            [p.probability * p.prediction.classes for p in tagged if p.prediction], axis=0
        )
        likely = self.ensemble.vocabulary.likely(summed)
        for k, listed in enumerate(self.classes):
            item: Item | None = listed
            if listed.slot in self.typed and k in likely:
                item = resolve_label(listed, self.domain.ontology, utterance.now)
            if item and (k in likely or item in found):
                found[item].classified = float(summed[k])

    def _add_concepts(self, found: _Pool, utterance: Utterance) -> None:
        if not self.concepts:
            return
        prepared, decoder = self.concepts.prepare(utterance), self.concepts.decoder({})
        for item, _, confidence, _ in self.concepts.analyse(
            utterance, prepared, decoder
        ).scored_items:
            slot = self.domain.ontology.slots.get(item.slot or "")
            # Only the taggers judge an open slot. Its listed values may be the training set's own,
            # which the concept decoder would know even in a fold that it never saw.
            is_listed = not item.value or (slot and slot.closed)
            if is_listed and (item in found or confidence > _SPAN_FLOOR):
                found[item].segmented = confidence

    def _mentions(self, path: Path, unexpected: frozenset[str]) -> Iterator[tuple[Item, Mention]]:
        """Yield the values that match by sound under a likely label, and other slots' spans."""
        assert path.prediction
        marginals, words = path.prediction.marginals, path.tokens
        lists = [(index, tuple(slots)) for index, slots in self.domain.closed]
        matches: dict[tuple[Match, tuple[str, ...]], bool] = {
            (match, slots): False
            for index, slots in lists
            if not unexpected.issuperset(slots)
            for match in self.matcher.anywhere(words, index)
        }
        free, best = [], self.ensemble.vocabulary.spans(marginals.argmax(axis=1).tolist())
        for start, end, label in spans.likely_spans(marginals, _SPAN_FLOOR):
            name = self.labels[label].slot or ""
            if not self.domain.is_closed(name):
                free.append((start, end, label))
            for index, slots in (each for each in lists if name in each[1]):
                nearest = self.matcher.nearest(words, start, end, index)
                if (self.open_world or name in self.domain.own) and (
                    start,
                    end,
                    self.labels[label],
                ) in best:
                    nearest = [*nearest, *self.matcher.by_part(words, start, end, index)]
                matches |= {(match, slots): True for match in nearest}
        ranges = [*(match[:2] for match, _ in matches), *(each[:2] for each in free)]
        described = spans.describe(marginals, np.array(ranges, np.int64).reshape(-1, 2))
        for ((match, slots), repaired), rows in zip(matches.items(), described, strict=False):
            start, end, value, fit = match
            for label, share in self._likely_labels(rows, self._labels_of(*slots)):
                features, closeness = rows[label].tolist(), 1 - fit.relative_distance
                mention = Mention(0, start, end, features, share, repaired, closeness, fit)
                if whole := self._unless_cut(mention, path, label):
                    yield self.labels[label].with_value(value), whole
        for (start, end, label), rows in zip(free, described[len(matches) :], strict=True):
            share = float(rows[label, 1] / (rows[:, 1].sum() + 1e-9))
            whole = Mention(0, start, end, rows[label].tolist(), share, True)
            if self.labels[label].slot in self.typed:
                whole = self._unless_cut(whole, path, label)
            if whole:
                yield self.labels[label].with_value(join(words[start:end])), whole
