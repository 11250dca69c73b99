import pytest

from slu.errors import InputError
from slu.experiment.config import load_config
from slu.experiment.options import Options


@pytest.fixture
def load(root, write):
    return lambda text, **overrides: load_config(root / "conf", [write("my.yaml", text)], overrides)


def test_later_layers_win(load):
    text = "nj: 3\nseeds: [4]\ndefaults: {tagger: {hidden: 9, epochs: 2}}\n"
    config = load(text + "catalogue: {mine: {base: crf_ee, epochs: 3}}", seeds=["5"])
    settings = config.system("mine").settings
    assert (config.nj, config.seeds) == (3, (5,))
    assert (settings.hidden, settings.epochs, settings.error_elimination) == (9, 3, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seds: [1]", r"my.yaml: unknown key 'seds'. Did you mean 'seeds'"),
        ("defaults: {tagger: {hiden: 1}}", "Did you mean 'hidden'"),
        ("defaults: {tagger: {dropout: 2}}", r"<= 1.0 - at 'dropout'"),
        ("systems: [crff]", "Did you mean 'crf'"),
        ("catalogue: {a: {base: b}, b: {base: a}}", "its own base"),
        ("catalogue: {../a: {base: crf}}", "names a directory"),
        ("catalogue: {a: {base: crf, adapt: {method: finetune}}}", "a model or sources"),
        ("catalogue: {a: {base: crf, beam: 2}}", "'beam' has no effect"),
        ("catalogue: {a: {base: crf, train_sets: [train, valid]}}", "cannot hold valid"),
        ("include: [my.yaml]", "includes itself"),
    ],
)
def test_mistakes_are_explained(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_every_recipe_and_preset_loads(root):
    for recipe in root.glob("egs/*/conf/recipe.yaml"):
        assert load_config(root / "conf", [recipe], {"systems": ["all"]}).selected() is not None
    paper = load_config(root / "conf", [root / "conf/tagger_li2019.yaml"], {})
    assert paper.system("focus").settings.hidden == 256


@pytest.mark.parametrize(
    "words", [["--stop-stage", "3"], ["--stop_stage", "3"], ["--stop-stage=3"]]
)
def test_options_are_spelt_as_in_kaldi(root, words):
    assert Options(root / "egs/catslu", words).config().stop_stage == 3


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--domian", "music"], "Did you mean 'domain'"),
        (["--seeds", "1", "2"], "Put a list in quotes"),
        (["--nj"], "needs a value"),
        (["--stage", "x"], "Expected 'int'"),
        (["--stage", "4", "--stop-stage", "3"], "no stage from 4"),
        (["--force", "yes"], "true or false"),
    ],
)
def test_wrong_options_are_explained(cli, root, words, message):
    code, _, error = cli("configure", "check", root / "egs/catslu", ".", *words)
    assert code == 1
    assert message in error
