import json
import os
import re
import shutil

import pytest

from slu.domain.items import parse_items
from slu.kaldi.tables import write_table
from slu.report.causes import causes

HOSTILE = "</script><img src=x onerror=document.title=1>"


@pytest.mark.parametrize(
    ("found", "rejected", "heard", "expected"),
    [
        ("a(x=1)", "", True, []),
        ("a(y=1)", "", True, ["wrong slot"]),
        ("a(x=2)", "", True, ["wrong value"]),
        ("a(x=2)", "", False, ["not in any hypothesis"]),
        ("", "a(x=one)", True, ["wrongly rejected"]),
        ("b()", "", True, ["missed", "extra"]),
    ],
)
def test_causes(found, rejected, heard, expected):
    lists = map(parse_items, ["a(x=1)", found, rejected])
    assert list(causes(*lists, lambda _: heard)) == expected


def arguments(folder, source, *graphs):
    """Those of `slu report`, with the decode where a recipe would have it."""
    decode = shutil.copytree(folder / "decode", folder / f"s/seed1/decode_{source}/valid")
    pairs = (word for each in (decode, *graphs) for word in (folder / "data/valid", each))
    return folder / "data/lang", *pairs, folder


@pytest.fixture
def report(cli, write, tmp_path):
    """Two utterances with tags, of which the second has a span that is one word short."""
    write("data/lang/ontology.yaml", "language: en")
    write("data/valid/text", f"u1 to rome {HOSTILE}\nu2 to new york\n")
    write("data/valid/semantic", "u1 go(); inform(city=rome)\nu2 go(); inform(city=new york)\n")
    write("data/valid/tags", "u1 O B-city O O O\nu2 O B-city I-city\n")
    write("decode/semantic", "u1 go(); inform(city=rome)\nu2 inform(city=new)\n")
    rows = [
        {
            "key": key,
            "items": [{"act": "inform", "slot": "city", "value": value, "confidence": 0.75}],
            "spans": [[3, 3 + len(value), "inform(city)"]],
        }
        for key, value in (("u1", "rome"), ("u2", "new"))
    ]
    write("decode/details.jsonl", "\n".join(map(json.dumps, rows)))
    assert cli("report", *arguments(tmp_path, "transcript"))[0] == 0
    return tmp_path


def test_the_figures(report):
    (row,) = json.loads((report / "results.json").read_text())
    assert row["f1"] == pytest.approx(400 / 7, abs=1e-3)
    assert (row["span_f1"], row["intent_accuracy"], row["calibration_error"]) == (50, 50, 25)
    assert row["packed"]


@pytest.fixture
def browse(program, shell):
    """What the browser has made of a folder's report, less the scripts."""

    def browse(folder):
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
        flags += "disable-component-update disable-sync dump-dom virtual-time-budget=1000"
        words = [f"--{flag}" for flag in (flags + " no-sandbox" * (os.geteuid() == 0)).split()]
        words += [f"--user-data-dir={folder}/profile", (folder / "report.html").as_uri()]
        shown = shell(program("chromium"), *words).stdout
        return re.sub(r"<script.*?</script>", "", shown, flags=re.DOTALL)

    return browse


def test_the_page_draws_in_a_browser_and_text_stays_text(report, browse):
    body = browse(report)
    assert "<title>Results: slu</title>" in body
    assert "2 of 2 utterances" in body
    assert "− inform(city=new york)" in body
    assert "&lt;/script&gt;&lt;img" in body
    assert "<img" not in body


def test_compare_tells_a_real_difference_from_chance(cli, write):
    def table(name, right):
        return write(name, "".join(f"u{n} {'a()' if n < right else 'b()'}\n" for n in range(200)))

    reference, base = table("ref", 200), table("base", 100)
    near, far = (
        json.loads(cli("compare", reference, base, table("x", n), "--json")[1]) for n in (101, 115)
    )
    assert (near["f1"]["significant"], far["f1"]["significant"]) == (False, True)
    assert far["accuracy"]["difference"] == 7.5


@pytest.mark.slow
def test_ten_thousand_utterances_with_graphs_are_listed_a_page_at_a_time(
    cli, write, tmp_path, browse
):
    keys = [f"u{n:05}" for n in range(10_000)]
    said = {key: f"take me to stop {n}" for n, key in enumerate(keys)}
    write("data/lang/ontology.yaml", "language: en")
    write_table(tmp_path / "data/valid/text", said)
    write_table(tmp_path / "data/valid/semantic", dict.fromkeys(keys, "go()"))
    write_table(tmp_path / "other", {key: text.replace("to", "two") for key, text in said.items()})
    sources = "--text", tmp_path / "data/valid/text", "--text", tmp_path / "other"
    assert cli("graph", tmp_path / "both", "--language", "en", *sources)[0] == 0
    write_table(tmp_path / "decode/semantic", dict.fromkeys(keys, ""))
    write("decode/details.jsonl", "\n".join(json.dumps({"key": key, "items": []}) for key in keys))
    assert cli("report", *arguments(tmp_path, "both", tmp_path / "both"))[0] == 0
    # As a user would: search, and open the first utterance found.
    steps = "$('search').value = 'u0999'; $('search').oninput(); $('list').firstChild.open = true"
    assert browse(tmp_path).count("<details") == 50
    with (tmp_path / "report.html").open("a") as page:
        page.write(f"<script>{steps}</script>")
    body = browse(tmp_path)
    assert "10 of 10000 utterances" in body
    assert ">two 0.50</text>" in body
