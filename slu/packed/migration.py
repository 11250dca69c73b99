"""Opening a model of an earlier format, by writing it out in the current one."""

from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from slu.asr import bias_counts
from slu.asr.bias import measure_rate
from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology
from slu.errors import InputError
from slu.files import read_json
from slu.linking import trees
from slu.packed import description
from slu.packed.description import FORMAT, Description
from slu.schema import convert
from slu.tagging.prediction import ENCODER

# The trees of format 1 know their features by their positions in this list.
_FEATURES_1 = """
    label has_value sentence_length classified segmented label_posterior summed_span
    summed_inside summed_repair tokens tokens_before tokens_after label_share span inside begins
    continues tagged least_tagged tagged_before tagged_after distance relative_distance
    spelling_distance relative_spelling phones phones_over gain likelihood mean_likelihood
    sound_lead tagger_lead label_lead item_by_ngrams label_by_ngrams item_rate item_right
    heard_rate heard_right sentence_rate sentence_right label_heard_rate label_heard_right
"""


def _files(directory: Path) -> list[Path]:
    return [
        folder / name for folder, _, names in directory.walk(follow_symlinks=True) for name in names
    ]


def _export(network: Path, lang: Path) -> None:
    if not find_spec("torch"):
        raise InputError(
            f"{lang.parent} has format 1, and converting it needs the full install of slu."
        )
    from slu.tagging.tagger import Tagger

    tagger = Tagger.load(network, Domain.load(lang))
    if tagger.featuriser.pieces:
        # It is a link into the model, which must not be written through.
        (network / ENCODER / "tokenizer.json").unlink(missing_ok=True)
        tagger.featuriser.pieces.save(network / ENCODER)
    tagger.export(network)


def upgrade(model: Path, output: Path) -> None:
    """Write a model of format 1 into the empty directory `output`, so that it parses the same.

    Files that need no change become links. `model` is only read, and nothing is pruned.
    """
    old = Description.read(model)
    for path in _files(model.absolute()):
        name = path.relative_to(model.absolute())
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        if path.match("bias/sentences.json"):
            sentences = convert(read_json(path), list[bias_counts.Sentence], path)
            ontology = Ontology.load(model / "lang")
            counts = bias_counts.count(sentences, ontology, prune=False)
            measure_rate(counts, sentences, ontology).save(output / name.parent)
        elif name != Path(description.FILE):
            (output / name).symlink_to(path)
    for network in output.glob("network*"):
        _export(network, model / "lang")
    if old.kind == "linker":
        trees.write_features(output, _FEATURES_1.split())
    # The rule system accepted any `train_on`, and ignored it.
    settings = {} if old.kind == "rule" else dict(old.settings)
    if old.kind in ("tagger", "linker"):
        settings["rejection"] = 0
    if old.kind == "linker":
        # The linker reads every network that its directory has.
        settings.pop("kept_networks", None)
    replace(old, format=FORMAT, settings=settings).write(output)
