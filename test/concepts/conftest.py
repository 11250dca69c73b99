import pytest

from slu.concepts.counting import Sample, count
from slu.concepts.settings import ConceptSettings
from slu.concepts.system import ConceptSystem
from slu.concepts.training import example
from slu.domain.elimination import Domain
from slu.domain.items import parse_items
from slu.domain.ontology import Ontology, Slot

ONTOLOGY = Ontology(
    "en",
    ["inform", "request", "affirm", "bye"],
    {
        "food": Slot(("thai", "greek", "north indian", "sea food"), unspoken=("dontcare",)),
        "area": Slot(("north", "centre"), {"centre": ["downtown"]}, ("dontcare",)),
        "name": Slot(open=True),
        "phone": Slot(),
    },
)
# Text, items, and the system's turn.
CORPUS = [
    ("i want thai food", "inform(food=thai)", ""),
    ("greek food please", "inform(food=greek)", ""),
    ("aegean food please", "inform(food=greek)", ""),
    (
        "i want north indian food in the north",
        'inform(food="north indian"); inform(area=north)',
        "",
    ),
    ("in the centre", "inform(area=centre)", "request(area)"),
    ("the phone number", "request(phone)", ""),
    ("yes and the phone number", "request(phone); affirm()", ""),
    ("yes", "affirm()", ""),
    ("yes thai food", "inform(food=thai); affirm()", ""),
    ("good bye", "bye()", ""),
    ("the phone number good bye", "bye(); request(phone)", ""),
    ("anything", "inform(food=dontcare)", "request(food)"),
    ("anything", "inform(area=dontcare)", "request(area)"),
    ("book it for ann", "inform(name=ann)", ""),
    ("book it for bo li", "inform(name=bo li)", ""),
    ("um", "", ""),
    ("", "", ""),
]


@pytest.fixture(scope="session")
def samples():
    found = []
    for text, items, context in CORPUS * 3:
        said = example(text, parse_items(items), None, "en")
        found.append(Sample(said, {said.words: 1}, parse_items(context)))
    return found


@pytest.fixture(scope="session")
def domain():
    return Domain(ONTOLOGY)


@pytest.fixture(scope="session")
def system(samples, domain):
    return ConceptSystem(ConceptSettings(readings=3), domain, count(samples, domain))
