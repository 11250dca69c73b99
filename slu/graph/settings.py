"""An input: which hypotheses are read, and how they become one word graph."""

from typing import Annotated, Literal

import msgspec

from slu.schema import Positive, Settings, Share, Weight

# In a directory of graphs: the settings that made them, with the weights that were tuned.
FILE = "settings.json"

# The inputs that have no graphs of their own.
TRANSCRIPT = "transcript"
SIMULATED = "simulated"

Scale = Annotated[float, msgspec.Meta(gt=0, le=1000)]


class InputSettings(Settings, frozen=True):
    sources: list[str] = []
    # How many hypotheses of each source are aligned. All of them by default.
    nbest: Positive | None = None
    # `counts` gives each hypothesis of a source the same vote, as in the paper.
    weighting: Literal["scores", "counts"] = "scores"
    score_scale: Weight = 1.0
    # Each source's share of the votes. One that is not named has 1.
    weights: dict[str, Scale] = {}
    # Choose `weights` by the word error rate on the validation set.
    tune_weights: bool | None = None
    # Without alignment each hypothesis is a path of its own, and no two are mixed.
    align: bool = True
    # `skip` joins a sentence's words across its gaps, as in the paper.
    gaps: Literal["epsilon", "skip"] = "epsilon"
    # How much cheaper it is to align two words that sound alike.
    sound: Share = 0.0
    # Keep only the winner of each vote.
    rover: bool = False
    # For lattices. By default 0.1 for Kaldi's, and for SLF the inverse of the file's `lmscale`.
    acoustic_scale: Weight | None = None
    lm_scale: Weight = 1.0
    # Drop the arcs whose best path is this far, in natural logs, behind the best of all.
    beam: Weight | None = None
