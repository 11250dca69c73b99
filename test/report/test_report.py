import json
import os
import re

import pytest

from slu.domain.items import parse_items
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
    decode = {
        "system": "s",
        "seed": 1,
        "input": "transcript",
        "set": "valid",
        "directory": str(tmp_path / "decode"),
    }
    empty = {
        "note": "",
        "command": "run.sh",
        "graphs": [],
        "curves": {},
        "packable": [],
        "published": [],
    }
    described = empty | {"title": "t", "data": str(tmp_path / "data"), "decodes": [decode]}
    assert cli("report", json.dumps(described), tmp_path)[0] == 0
    return tmp_path


def test_the_figures(report):
    (row,) = json.loads((report / "results.json").read_text())
    assert row["f1"] == pytest.approx(400 / 7, abs=1e-3)
    assert (row["span_f1"], row["intent_accuracy"], row["calibration_error"]) == (50, 50, 25)
    assert row["packed"]


def test_the_page_draws_in_a_browser_and_text_stays_text(report, program, shell):
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    flags += "disable-component-update disable-sync dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    words = [f"--{flag}" for flag in flags.split()]
    shown = shell(
        program("chromium"),
        *words,
        f"--user-data-dir={report}/profile",
        (report / "report.html").as_uri(),
    ).stdout
    body = re.sub(r"<script.*?</script>", "", shown, flags=re.DOTALL)
    assert "<title>Results: t</title>" in body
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
