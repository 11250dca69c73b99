"""What the OpenFst peer does, with our decoder: each graph's key, log score and concepts.

Usage: concept_decode.py DIRECTORY INPUT
"""

import sys
from pathlib import Path

from slu.concepts.segments import concept_name
from slu.concepts.system import ConceptSystem
from slu.corpora.utterances import Workspace
from slu.model import Model

if __name__ == "__main__":
    folder, name = Path(sys.argv[1]), sys.argv[2]
    model = Model(folder / "model")
    assert isinstance(model.system, ConceptSystem)
    decoder = model.system.decoder(model.description.inputs[name].parameters)
    workspace = Workspace(folder / "data", folder / "graphs")
    for utterance in workspace.utterances(name, "all", model.domain.language):
        (best,) = decoder.best_paths(model.system.prepare(utterance))
        print(utterance.key, best.score, *(concept_name(each.concept) for each in best.segments))
