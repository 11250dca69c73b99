"""The settings of the `concepts` system."""

from typing import Annotated, Literal

from msgspec import Meta

from slu.schema import Positive, Settings, Share, Weight


class Scales(Settings, frozen=True):
    """How the terms of a path's log score are weighed. The defaults give the paper's product."""

    graph_scale: Weight = 1.0
    word_scale: Weight = 1.0
    value_scale: Weight = 1.0
    concept_scale: Weight = 1.0
    word_penalty: float = 0.0
    concept_penalty: float = 0.0
    # For a value that the system's previous turn named.
    context_bonus: float = 0.0
    # For each nat by which a word is rarer than most. The recogniser's language model has counted
    # its rarity once already, and the concepts' models count it again.
    rarity_bonus: float = 0.0


class ConceptSettings(Settings, frozen=True):
    # The inputs whose training graphs are learnt from. Segments are found on the transcripts.
    train_on: tuple[str, ...] = ("transcript",)
    # The best sentences of each such graph count for `hypothesis_weight` transcripts between them.
    train_nbest: Positive = 5
    hypothesis_weight: Annotated[float, Meta(gt=0, le=1000)] = 0.3
    # Condition the concept bigram on the system's previous turn, where the data has one.
    context: bool = True
    # `posterior` sums each item's probability over all paths. `best_path` is the paper's.
    decision: Literal["posterior", "best_path"] = "posterior"
    # Not tuned: the scales are tuned to make confidences right, and then 0.5 makes fewest errors.
    threshold: Share = 0.5
    # The threshold at which a value that is in no list is mended by sound. Tuning may lower it.
    # 0 rejects such values.
    error_elimination: Share = 0.4
    # Where tuning starts, and with `tune: false` what is used.
    scales: Scales = Scales()
    tune: bool = True
    # How many readings each utterance's details hold.
    readings: Positive = 1

    def unused(self) -> dict[str, str]:
        """Return the keys that the other settings leave without effect, each with the reason."""
        reasons = {}
        if set(self.train_on) <= {"transcript"}:
            reasons["train_nbest"] = reasons["hypothesis_weight"] = "train_on has no hypotheses"
        if self.decision == "best_path":
            reasons["threshold"] = "the decision is best_path"
        if not self.context:
            reasons["scales.context_bonus"] = "context is false"
        return reasons
