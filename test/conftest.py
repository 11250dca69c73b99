import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from slu.cli import main
from slu.corpora.prepare import prepare
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology

ROOT = Path(__file__).parents[1]

pytest_plugins = ["fixtures.cluster", "fixtures.recipes"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def examples():
    """The code blocks of one language on a page of the manual."""
    return lambda page, language: re.findall(
        rf"```{language}\n(.*?) *```", (ROOT / "docs" / f"{page}.md").read_text(), re.DOTALL
    )


@pytest.fixture(scope="session")
def corpora():
    if not Path(os.environ.get("SLU_CORPORA") or "/nonexistent").is_dir():
        pytest.skip("set SLU_CORPORA to the directory of the real corpora")
    return Path(os.environ["SLU_CORPORA"]).resolve()


@pytest.fixture(scope="session")
def program():
    """Find a peer tool, or skip."""
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    import torch

    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    return request.param


@pytest.fixture
def write(tmp_path):
    """Write text or bytes under the test's directory, and give the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(capfd):
    """Run a command in this process. Gives its exit code, output and errors."""

    def run(*words):
        capfd.readouterr()
        code = main([str(word) for word in words])
        return code, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def environment():
    """Makes run.sh use the environment that the tests run in."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return os.environ | {"VIRTUAL_ENV": sys.prefix, "PATH": path}


@pytest.fixture(scope="session")
def shell(environment):
    """Run a program, which must succeed unless `check` is false."""

    def run(*words, check=True, env=(), **options):
        done = subprocess.run(
            [str(word) for word in words],
            capture_output=True,
            text=True,
            env=environment | dict(env),
            **options,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    """The small domain of test/recipe, ready for a system to learn."""
    data = tmp_path_factory.mktemp("taxi") / "data"
    prepare("domain", ROOT / "test/recipe/domain.yaml", data, {}, None)
    return Training(Domain(Ontology.load(data / "lang")), Workspace(data, data), seed=1)
