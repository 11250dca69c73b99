"""Our parsers, each with files to start from. Each must give a result or an `InputError`.

Run as a program, it fuzzes one for longer with atheris, which is not among the dependencies:

    export NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(mktemp -d)
    python test/fuzz/targets.py slf -max_total_time=60
"""

import contextlib
import importlib
import re
import struct
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

if __name__ == "__main__":
    import atheris

    # A kernel cannot be compiled from instrumented code.
    for module in ("graph.alignment", "graph.paths", "graph.sentences"):
        importlib.import_module(f"slu.{module}")
    instrumented = atheris.instrument_imports(include=["slu"])
else:
    instrumented = contextlib.nullcontext()

with instrumented:
    import msgspec

    from slu.corpora import generator
    from slu.domain.meaning import parse_meaning, read_meanings
    from slu.domain.ontology import Ontology
    from slu.errors import InputError
    from slu.graph.combine import combine
    from slu.graph.settings import InputSettings
    from slu.graph.sources import read_source
    from slu.importing.toolkits import import_domain
    from slu.kaldi.nbest import Hypothesis
    from slu.packed.requests import Request
    from slu.schema import convert
    from slu.values.reader import slot_reader


def _arc(word, cost, target):
    return struct.pack("<iI2fi", word, word, cost, 1, target)


BINARY = (
    b"u \0B"
    + struct.pack("<ii6si8siiQqqq", 2125659606, 6, b"vector", 8, b"lattice4", 2, 0, 0, 0, 2, 0)
    + struct.pack("<2fq", float("inf"), float("inf"), 2)
    + _arc(1, 0.5, 1)
    + _arc(2, 2, 1)
    + struct.pack("<2fq", 0, 0, 0)
)
SLF = """VERSION=1.0
base=10 lmscale=2 wdpenalty=-1 start=0
N=3 L=3
I=0 t=0
I=1 t=0.5 W="a\\101"
I=2 t=1 W=!NULL
J=0 S=0 E=1 a=-3 l=-1
J=1 S=0 E=1 W=b(2) a=-4 l=-2 p=0.2
J=2 S=1 E=2
"""
ALTERNATIVES = "r 1 * * <ALT_BEGIN>\nr 1 0 1 a 0.9\nr 1 * * <ALT>\nr 1 0 1 @\nr 1 * * <ALT_END>\n"
DOMAIN = """language: en
acts: [inform, deny, bye]
slots:
  city: &city {values: [Rome, New York], synonyms: {Rome: [Roma]}, unspoken: [any]}
  home: *city
phrases: {go: [go, "drive [me | ]"]}
generate: {train: 6, valid: 2, dev: 0, test: 2}
sentences:
  - "<go> to {city} from [Roma](home) [anywhere](city=any)"
  - {text: "not {deny(city)} \\\\[", act: deny, weight: 2}
  - "[to {city}](@leg) [and [{home}](@) | ]"
  - {text: that is all, items: bye()}
"""


def items(path):
    for found in read_meanings(path).values():
        assert parse_meaning(str(found)) == found


def graphs(path):
    """What is read goes through the kernels, alone and beside another source."""
    (path.parent / "words.txt").write_text("<eps> 0\na 1\nb 2\n")
    for evidence in read_source(path.parent).values():
        for others in ([], [Hypothesis("a b")]):
            graph = combine({"own": evidence, "other": others}, InputSettings(beam=9), None)
            assert all(0 < share <= 1 for _, share in graph.nbest(3))
            assert graph.oracle_errors(graph.best()) == 0


def domain(path):
    # The size that is asked for is no fault of the file, but it takes its time.
    if not re.search(rb"[0-9]{4}|[0-9]e", path.read_bytes()):
        assert generator.read(path).sets["train"]


def imported(path):
    """What an importer writes must be a domain file."""
    lines, _ = import_domain(path, None)
    path.with_name("domain.yaml").write_text("\n".join(lines))
    generator.Generator.load(path.with_name("domain.yaml"))


def request(path):
    try:
        written = msgspec.json.decode(path.read_bytes())
    except ValueError:
        return
    asked = convert(written, Request, "the request")
    asked.hypotheses(InputSettings())
    asked.time()


def typed(path):
    """A slot's range and pattern, and then a phrase for it."""
    ontology = Ontology.load(path)
    for slot in ontology.typed.values():
        slot_reader(slot, ontology.language).read(" ".join(slot.values))


RASA = """nlu:
- intent: go
  examples: |
    - to [Rome](city) from [Roma]{"entity": "city", "role": "home", "value": "Rome"}
- synonym: Rome
  examples: |
    - the capital
- lookup: city
  examples: |
    - Oslo
"""
SNIPS = """type: intent
name: go
slots: [{name: day, entity: snips/datetime}]
utterances: ["to [to:city](Rome) [day](today)"]
---
type: entity
name: city
values: [Oslo, [Rome, Roma]]
"""
ALEXA = """{"interactionModel": {"languageModel": {
"intents": [{"name": "Go", "slots": [{"name": "to", "type": "City"}], "samples": ["go to {to}"]}],
"types": [{"name": "City", "values": [{"name": {"value": "Rome", "synonyms": ["Roma"]}}]}]}}}"""
RHINO = """context:
  expressions: {go: ["(please) @go [to, into] $city:to $pv.TwoDigitInteger:seats"]}
  slots: {city: [Rome, Oslo]}
  macros: {go: [go, drive]}
"""
HASSIL = """language: en
intents: {Go: {data: [{sentences: ["<go> [to] {city:to} (now|at {hour})"], slots: {by: car}}]}}
lists: {city: {values: [Oslo, {in: Roma, out: Rome}]}, hour: {range: {from: 1, to: 12}}}
expansion_rules: {go: (go|drive)}
"""
TYPED = """language: en
slots:
  a: {type: code, pattern: "([A-Z]{2}|X)[0-9]{1,4}", values: [a b one two]}
  b: {type: date, range: [1900-01-01, today], values: [may third 62]}
  c: {type: number, range: [-1, 2.5], values: [one and a half]}
"""

TARGETS = {
    "rasa": (imported, "nlu.yml", RASA),
    "snips": (imported, "dataset.yaml", SNIPS),
    "alexa": (imported, "en-US.json", ALEXA),
    "rhino": (imported, "context.yml", RHINO),
    "home-assistant": (imported, "sentences.yaml", HASSIL),
    "request": (request, "line", '{"id": 1, "nbest": [["a", -1], "b"], "now": "2027-01-31T09:00"}'),
    "typed": (typed, "ontology.yaml", TYPED),
    "items": (
        items,
        "semantic",
        'u1 a(); b(c=d e); f("g;"="\\u00e9")\nu2\nu3 {a; b(c=})}; {a}; d\n',
    ),
    "slf": (graphs, "lat.txt", SLF),
    "kaldi-text": (graphs, "lat.txt", "u \n0 1 1 1,2,3_4\n0 1 2 0.5,1,\n1 2 0 0\n2 0,1,\n\nv\n0\n"),
    "kaldi-binary": (graphs, "lat.txt", BINARY),
    "ctm": (graphs, "ctm", ";; c\nr 1 0.0 0.5 a 0.9\nr 1 0.5 0.2 @\nr 2 0.1 1e1 b\n"),
    "ctm-alternatives": (graphs, "ctm", ALTERNATIVES),
    "result": (graphs, "u.json", '{"alternatives": [{"text": "a [unk]", "confidence": 2.5}]}'),
    "sausages": (graphs, "sausages", "u [ 1 0.9 <eps> 0.1 ] [ 2 1 ]\n"),
    "nbest": (graphs, "text", "u-1 a b\nu-2 a 播放\nu-10\nv-w-1 12\n"),
    "domain": (domain, "domain.yaml", DOMAIN),
}


def seed(name):
    content = TARGETS[name][2]
    return content if isinstance(content, bytes) else content.encode()


def run(name, content):
    """Whether the content was accepted."""
    check, file, _ = TARGETS[name]
    with TemporaryDirectory() as folder:
        Path(folder, file).write_bytes(content)
        try:
            check(Path(folder, file))
        except InputError:
            return False
    return True


if __name__ == "__main__":
    name, *options = sys.argv[1:]
    run(name, seed(name))
    with TemporaryDirectory() as corpus:
        Path(corpus, "seed").write_bytes(seed(name))
        atheris.Setup([name, corpus, "-timeout=20", *options], lambda content: run(name, content))
        atheris.Fuzz()
