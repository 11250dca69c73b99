"""What the OpenFst peer does, with our decoder: each graph's key, log score and concepts.

Usage: concept_decode.py DIRECTORY INPUT
"""

import sys
from itertools import batched
from pathlib import Path

from slu.concepts.segments import concept_name
from slu.concepts.system import ConceptSystem
from slu.corpora.utterances import Workspace
from slu.model import BATCH, Model

if __name__ == "__main__":
    folder, name = Path(sys.argv[1]), sys.argv[2]
    model = Model(folder / "model")
    assert isinstance(model.system, ConceptSystem)
    decoder = model.system.decoder(model.description.inputs[name].parameters)
    workspace = Workspace(folder / "data", folder / "graphs")
    for batch in batched(workspace.utterances(name, "all", model.domain.language), BATCH):
        for utterance in batch:
            (best,) = decoder.best_paths(model.system.prepare(utterance))
            print(utterance.key, best.score, *(concept_name(s.concept) for s in best.segments))
