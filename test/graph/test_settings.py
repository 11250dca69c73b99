"""A setting of an input that is accepted changes the graph."""

import pytest
from msgspec.structs import fields

from slu.domain.pronunciation import Pronouncer
from slu.errors import InputError
from slu.graph.corpus import combine_all, gather, read_sources
from slu.graph.settings import InputSettings
from slu.graph.tuning import tune_weights

CHANGED = {
    "nbest": 1,
    "weighting": "counts",
    "score_scale": 0.3,
    "weights": {"a": 3.0},
    "align": False,
    "gaps": "skip",
    "sound": 1.0,
    "rover": True,
    "acoustic_scale": 1.0,
    "lm_scale": 2.0,
    "beam": 0.5,
}
# The recipe reads these: it names the sources, and calls `tune_weights`.
WIRING = {"sources", "tune_weights"}


@pytest.fixture
def sources(write):
    data = write("set/utt2spk", "u s\n").parent
    write("a/text", "u-1 a tie rack food\nu-2 a thai food\nu-3 a rack thai food\nu-4 a wreck food")
    paths = {
        "a": write("a/score", "u-1 -1\nu-2 -2\nu-3 -3\nu-4 -3.5\n").parent,
        "b": write("b/lat.txt", "u\n0 1 good 1,0,\n0 1 food 0,5,\n1 0,0,\n").parent,
    }
    return lambda settings, names="ab": read_sources({n: paths[n] for n in names}, data, settings)


@pytest.mark.parametrize("name", [f.name for f in fields(InputSettings) if f.name not in WIRING])
def test_each_setting_changes_the_graph(name, sources):
    def arcs(settings):
        ((_, graph),) = combine_all(gather("u", sources(settings)), settings, Pronouncer("en"))
        return list(graph)

    assert arcs(InputSettings(**{name: CHANGED[name]})) != arcs(InputSettings())


def test_tuning_changes_the_weights(sources):
    settings = InputSettings(tune_weights=True)
    weights = tune_weights({"u": "food"}, sources(settings), settings, Pronouncer("en")).weights
    assert weights["b"] > weights["a"]


@pytest.mark.parametrize(
    ("idle", "names"),
    [
        ({"gaps": "skip", "rover": True}, "ab"),
        ({"score_scale": 0.3, "weighting": "counts"}, "ab"),
        ({"weights": {"a": 2.0}}, "a"),
        ({"tune_weights": True}, "a"),
        ({"acoustic_scale": 1.0}, "a"),
        ({"lm_scale": 2.0}, "a"),
    ],
)
def test_a_setting_that_can_have_no_effect_is_refused(idle, names, sources):
    with pytest.raises(InputError, match=f"{next(iter(idle))} has no effect"):
        sources(InputSettings(**idle), names)


@pytest.mark.parametrize("option", ["--words", "--segments"])
def test_an_option_of_another_kind_of_source_is_refused(option, cli, write):
    table = write("text", "u a\n")
    assert f"{option} has no effect" in cli("rover", "-", "--text", table, option, table)[2]
