import json
import tarfile
from datetime import datetime
from xml.etree import ElementTree

import pytest

import slu

TABLE_1 = "hola buenos días quería saber los horarios de trenes para ir a Madrid"


@pytest.fixture(scope="module")
def trains(root, shell, tmp_path_factory):
    work = tmp_path_factory.mktemp("trains")
    (work / "c.yaml").write_text("kind: concepts")
    shell("slu", "prepare", "domain", root / "egs/trains/domain.yaml", work / "data")
    sets = (f"data/{name}" for name in ("lang", "train", "valid"))
    shell("slu", "train-system", "--config", "c.yaml", *sets, "model", cwd=work)
    return work / "model"


def test_the_papers_table_1(trains):
    model = slu.load(trains)
    ((_, reading),) = model.decode([model.utterance(TABLE_1)], "transcript")
    assert reading.extra["segments"] == [
        ["hola buenos días", "courtesy()"],
        ["quería saber", "query()"],
        ["los horarios de trenes para ir", "request(time)"],
        ["a madrid", "inform(destination)"],
    ]
    assert list(map(str, reading.items)) == ["request(time)", "inform(destination=Madrid)"]


def test_typed_values_are_instantiated(trains):
    said = "quiero ir de Lérida a Donostia pasado mañana a las ocho y media para 4 personas"
    found = slu.load(trains).parse(said, now=datetime(2027, 1, 6))["items"]
    assert {each["slot"]: each["value"] for each in found} == {
        "origin": "Lleida",
        "destination": "San Sebastián",
        "date": "2027-01-08",
        "departure": "08:30",
        "passengers": "4",
    }


def test_draws_the_graph_of_concepts(trains, cli, write, tmp_path, program):
    program("dot")
    sources = "--text", write("a", "u hola a Madrid"), "--text", write("b", "u ola a Madrid")
    cli("graph", tmp_path / "g", *sources)
    assert cli("draw", tmp_path / "g", "u", tmp_path / "u.svg", "--model", trains)[0] == 0
    shown = [each.text for each in ElementTree.parse(tmp_path / "u.svg").findall(".//{*}text")]
    assert "ola / 0.5" in shown
    assert any(text.startswith("a madrid : inform(destination)") for text in shown)


def release(write, tmp_path):
    """A small DSTC2 release of our own, as two archives."""

    def recognised(*texts):
        return {"asr-hyps": [{"asr-hyp": text, "score": -n} for n, text in enumerate(texts)]}

    column = [{"word": "center", "score": -0.1}, {"word": "!null", "score": -2.4}]
    logged = {
        "output": {"dialog-acts": [{"act": "request", "slots": [["slot", "area"]]}]},
        "input": {
            "live": recognised("i don't centre", "noise"),
            "batch": recognised("centre") | {"cnet": [{"arcs": column}]},
        },
    }
    acts = [{"act": "inform", "slots": [["area", "centre"]]}, {"act": "bye", "slots": []}]
    label = {"transcription": "sil i dont center", "semantics": {"json": acts}}
    ontology = {"requestable": ["area", "phone"], "informable": {"area": ["centre"]}}
    for archive, sets in (("traindev", ["train", "dev"]), ("test", ["test"])):
        write(f"{archive}/scripts/config/ontology_dstc2.json", json.dumps(ontology))
        for name in sets:
            calls = {f"{name}{n}": f"group/voip-{name}{n}-1" for n in range(3)}
            write(f"{archive}/scripts/config/dstc2_{name}.flist", "\n".join(calls.values()))
            for caller, call in calls.items():
                log = {"caller-id": caller, "turns": [logged]}
                write(f"{archive}/data/{call}/log.json", json.dumps(log))
                write(f"{archive}/data/{call}/label.json", json.dumps({"turns": [label]}))
        with tarfile.open(tmp_path / f"dstc2_{archive}.tar.gz", "w:gz") as packed:
            packed.add(tmp_path / archive, ".")


def test_dstc2_is_fetched_and_read(root, shell, write, tmp_path, program, cli):
    program("curl")
    release(write, tmp_path)
    script, work = root / "egs/dstc2/local/data.sh", write("work/.keep", "").parent
    missing = shell(script, "", "data", f"url={work.as_uri()}", cwd=work, check=False)
    assert missing.returncode and "--corpus" in missing.stderr
    shell(script, "", "data", f"url={tmp_path.as_uri()}", cwd=work)

    def first(name):
        return (work / "data/test" / name).read_text().splitlines()[0].split(maxsplit=1)[1]

    assert first("text") == first("hyps/live/text") == "i don't centre"
    assert first("semantic") == "inform(area=centre); bye()"
    assert first("context") == "request(area)"
    assert first("hyps/cnet/sausages") == "[ centre 0.9048 <eps> 0.09072 ]"

    assert cli("prepare", "dstc2", tmp_path / "traindev", tmp_path / "unpacked")[0] == 0
    assert not (tmp_path / "unpacked/test").exists()
    assert (tmp_path / "unpacked/dev/text").read_text() == (work / "data/dev/text").read_text()
    cut = write("cut.tar.gz", (tmp_path / "dstc2_traindev.tar.gz").read_bytes()[:-300])
    assert "cut short" in cli("prepare", "dstc2", cut, tmp_path / "none")[2]


def test_an_archive_writes_nothing_of_its_own(write, tmp_path, cli):
    release(write, tmp_path)
    outside = tmp_path / "outside"
    with tarfile.open(tmp_path / "theirs.tar", "w") as archive:
        archive.add(tmp_path / "traindev", f"../../../../../../../..{outside}")
        link = tarfile.TarInfo("log.json")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        archive.addfile(link)
    assert cli("prepare", "dstc2", tmp_path / "theirs.tar", tmp_path / "data")[0] == 0
    assert (tmp_path / "data/dev/text").exists()
    assert not outside.exists()


@pytest.mark.slow
def test_dstc2(root, corpora, shell, write, tmp_path, monkeypatch):
    wanted = ["live+batch", "live_1best", "rover"]
    others = [f"{name}_{n}best" for name in ("live", "batch") for n in (3, 5, 10)]
    others += ["batch_1best", "batch_cnet", "live+batch_1best"]
    config = {"inputs": dict.fromkeys(others), "catalogue": {"concepts": {"inputs": wanted}}}
    config = write("few.yaml", json.dumps(config).replace("null", ""))
    options = "--work-dir", tmp_path, "--systems", "concepts", "--config", config
    shell(root / "egs/dstc2/run.sh", *options)
    rows = json.loads((tmp_path / "exp/results.json").read_text())
    both, best, rover = (
        next(row for row in rows if (row["input"], row["set"]) == (name, "dev")) for name in wanted
    )
    assert both["f1"] > 87 and both["accuracy"] > 78
    assert both["fser"] < 0.95 * min(best["fser"], rover["fser"])

    pytest.importorskip("pywrapfst")
    monkeypatch.syspath_prepend(root)
    from bench.openfst_decode import decode
    from bench.openfst_model import acceptor, lexical_model, whole_model
    from slu.graph.store import read_graphs

    model = slu.load(tmp_path / "exp/slu/concepts/seed1")
    decoder = model.system.decoder(model.description.inputs["live+batch"].parameters)
    graphs = [graph for _, graph in read_graphs(tmp_path / "exp/graphs/live+batch/dev")][::10]
    words = sorted({word for graph in graphs for word in graph.words[1:]})
    labels = {word: label for label, word in enumerate(words, 1)}
    machine = whole_model(lexical_model(decoder, labels), decoder, ("",))
    for prepared in map(decoder.model.prepare, graphs):
        score, _ = decode(acceptor(decoder, prepared, labels), machine)
        assert decoder.best_paths(prepared)[0].score == pytest.approx(score, abs=1e-3)
