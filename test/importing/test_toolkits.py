"""Other toolkits' domains. What an imported template means is checked by matching it exactly."""

import json

import pytest
from hassil import Intents
from hassil.sample import sample_intents

from slu.corpora.generator import read
from slu.domain.elimination import Domain
from slu.domain.meaning import parse_meaning
from slu.domain.parse import Parse
from slu.domain.templates import save_grammars
from slu.domain.text import tokens
from slu.graph.utterance import Utterance
from slu.graph.wordgraph import WordGraph
from slu.packed.templates import TemplateMatcher


@pytest.fixture
def imported(cli, tmp_path):
    """Import a file. Gives what `slu new` printed, the ontology, and a sentence's meaning."""

    def run(source):
        code, output, errors = cli("new", recipe := tmp_path / "recipe", "--from", source)
        assert code == 0, errors
        corpus = read(recipe / "domain.yaml")
        save_grammars(tmp_path, corpus.grammars)
        matcher = TemplateMatcher(tmp_path, Domain(corpus.ontology))

        def means(text, expected):
            graph = WordGraph.from_tokens(tokens(text, corpus.language))
            found = matcher.correct(Utterance("u", graph, text), Parse(text)).meaning
            assert found.key == parse_meaning(expected).key, f"{text}: {found}"

        return output, corpus.ontology, means

    return run


@pytest.mark.parametrize(
    "name",
    [
        "rasa_nlu.yml",
        "snips_dataset.yaml",
        "alexa_model.json",
        "rhino_context.yml",
        "hassil_sentences.yaml",
    ],
)
def test_the_sample_of_each_toolkit(imported, corpora, name):
    if not (path := corpora.parent / "cases/files" / name).exists():
        pytest.skip("there is no cases/ directory beside $SLU_CORPORA")
    _, ontology, means = imported(path)
    assert (len(ontology.slots["room"].values), ontology.slots["room"].closed) == (3, True)
    means("turn off the hall light", "inform(room=hall); turn_off()")
    means(
        "set the bedroom light to 40 percent",
        "inform(brightness=40); inform(room=bedroom); set_brightness()",
    )


RASA = """
nlu:
- intent: fly
  examples: |
    - fly from [NYC]{"entity": "city", "role": "from"} to [Oslo]{"entity": "city", "role": "to"}
    - a trip (any <one>) to [the big apple](city:New York)
- intent: order
  examples:
  - text: |
      [ham]{"entity": "top", "group": "1"} and [tuna]{"entity": "top", "group": "2"}
    metadata: {mood: good}
- intent: greet+thank
  examples: |
    - hi and thanks
- intent: out_of_scope
  examples: |
    - sing to me
- synonym: New York
  examples: |
    - NYC
- regex: zip
  examples: |
    - \\d{5}
"""


def test_a_rasa_project(imported, write):
    write("bot/config.yml", "language: en\npipeline:\n")
    write("bot/data/rules.yml", "rules:\n- rule: greet\n")
    output, ontology, means = imported(write("bot/data/nlu.yml", RASA).parents[1])
    assert ontology.slots["city"].open
    assert "regex zip" in output
    assert "the rules are" in output
    assert "language" not in output
    means("fly from Oslo to the big apple", "fly(); from(city=Oslo); to(city=New York)")
    means("a trip (any <one>) to NYC", "fly(); inform(city=New York)")
    means("tuna and ham", "order(); {inform(top=tuna)}; {inform(top=ham)}")
    means("hi and thanks", "greet(); thank()")
    assert "out_of_scope" not in ontology.acts


def test_a_compiled_snips_dataset(imported, write):
    def chunk(text, slot, entity):
        return {"text": text, "slot_name": slot, "entity": entity}

    data = [chunk("zwei", "n", "snips/number"), {"text": " mal "}, chunk("Tee", "drink", "d")]
    dataset = {
        "language": "de",
        "intents": {"Order": {"utterances": [{"data": data}]}},
        "entities": {
            "snips/number": {},
            "d": {
                "data": [{"value": "Kaffee", "synonyms": ["Mokka"]}],
                "automatically_extensible": False,
            },
        },
    }
    _, ontology, means = imported(write("dataset.json", json.dumps(dataset)))
    assert (ontology.language, ontology.slots["drink"].values) == ("de", ("Kaffee", "Tee"))
    means("drei mal Mokka", "Order(); inform(n=3); inform(drink=Kaffee)")


def test_alexas_own_lists_and_a_slot_with_two_types(imported, write):
    def intent(name, sample, kind):
        return {"name": name, "samples": [sample], "slots": [{"name": "at", "type": kind}]}

    intents = [intent("Go", "go to {at}", "AMAZON.City"), intent("Wake", "up {at}", "AMAZON.TIME")]
    model = {"interactionModel": {"languageModel": {"intents": intents}}}
    output, ontology, means = imported(write("en-GB.json", json.dumps(model)))
    assert ontology.slots["at"].open
    assert "AMAZON.City has no list" in output
    assert "two types" in output
    means("up nine pm", "Wake(); inform(at_time=21:00)")


HOME = """
language: en
intents:
  Cover:
    data:
      - sentences: ["<open> (the {cover};[right ]now)", "<open> {cover} to {step}"]
        slots: {domain: cover}
      - sentences: ["<shut> every {cover}"]
        expansion_rules: {shut: "(shut|close)"}
lists:
  step: {range: {from: 1, to: 4}}
  cover: {values: [{in: "blind[s]", out: shade}, gate]}
expansion_rules: {open: "(open|rais(e|ing))"}
"""


def test_every_sentence_that_hassil_gives_keeps_its_intent_and_value(imported, write):
    path = write("home.yaml", HOME)
    *_, means = imported(path)
    sentences = [text for _, text in sample_intents(Intents.from_files([path]), language="en")]
    assert len(sentences) > 40
    for text in (each for each in sentences if " to " not in each):
        fixed = "inform(domain=cover)" * ("every" not in text)
        means(text, f"Cover(); inform(cover={'gate' if 'gate' in text else 'shade'}); {fixed}")
    means("raise blinds to 3", "Cover(); inform(cover=shade); inform(step=3); inform(domain=cover)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slots: {a: {}}", "is none of"),
        ("nlu: 3", "Rasa's nlu"),
        ("context: {expressions: {a: ['$b:c']}}", "no slot type b"),
        ("context: {expressions: {a: ['[b']}}", "never closed"),
        ("intents: {a: {data: [{sentences: ['(b']}]}}", "hassil cannot read"),
        ("intents: {a: {data: [{sentences: ['<b>']}]}}\nexpansion_rules: {b: <b>}", "holds itself"),
    ],
)
def test_a_faulty_file_is_explained_and_nothing_is_written(cli, write, tmp_path, text, message):
    code, _, errors = cli("new", tmp_path / "recipe", "--from", write("a.yaml", text))
    assert (code, message in errors, (tmp_path / "recipe").exists()) == (1, True, False)


def test_no_part_of_a_file_is_left_out_in_silence(imported, write, cli, tmp_path):
    nlu = """
nlu:
- intent: order
  examples: |
    - a [tea](drink) please
    one [cola](drink)
- Intent: cancel
  examples: |
    - forget it
- synonym: TEA
  examples: |
    - cuppa
- synonym: coffee
  examples: |
    - joe
"""
    output, _, means = imported(write("nlu.yml", nlu))
    means("a cuppa please", "order(); inform(drink=tea)")
    assert all(part in output for part in ("one [cola]", "forget it", "synonyms of coffee"))
    dataset = "type: intent\nname: a\nutterances: [hi]\n---\ntype: Intent\nname: b\n"
    assert "type Intent" in cli("new", tmp_path / "b", "--from", write("s.yaml", dataset))[2]
