import pytest

from slu.corpora.prepare import prepare
from slu.corpora.utterances import Training, Workspace
from slu.domain.elimination import Domain
from slu.domain.ontology import Ontology


@pytest.fixture(scope="session")
def training(root, tmp_path_factory):
    data = tmp_path_factory.mktemp("taxi") / "data"
    prepare("domain", root / "test/recipe/domain.yaml", data, {}, None)
    return Training(Domain(Ontology.load(data / "lang")), Workspace(data, data), seed=1)
