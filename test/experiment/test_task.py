from pathlib import Path

import pytest

from slu.experiment.task import OUTPUT, Task


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("a")


def task(training=False, version=1, **settings):
    command = ["copy", {"epochs": 1, "rate": 1} | settings, OUTPUT]
    options = {"training": training, "version": version, "budget": ["epochs"], "links": ["made"]}
    return Task.of(Path("exp/out"), command, [Path("in")], [Path("maybe")], **options)


def append(words):
    with Path(words[-1], "made").open("a") as stream:
        stream.write(Path("in").read_text())


def fail(words):
    append(words)
    raise KeyboardInterrupt


def made():
    return Path("exp/made").read_text()


def test_only_a_real_change_makes_an_output_stale():
    assert task().why_stale() == "it is missing"
    task().run(append, "cpu")
    Path("in").write_text("a")
    assert task().why_stale() is None
    assert task(rate=2).why_stale() == "rate changed"
    assert task(version=2).why_stale() == "the step's version changed"
    Path("maybe").write_text("")
    Path("in").write_text("b")
    assert task().why_stale() == "in, maybe changed"
    task().run(append, "cpu")
    assert made() == "b"
    assert not Path("old").exists()
    Path("exp/out/made").unlink()
    assert task().why_stale() == "its made is missing"


@pytest.mark.parametrize(("training", "expected"), [(False, "a"), (True, "aa")])
def test_half_a_result_never_looks_finished_and_a_training_resumes(training, expected):
    with pytest.raises(KeyboardInterrupt):
        task(training).run(fail, "cpu")
    assert not Path("exp/out").exists()
    task(training).run(append, "cuda")
    assert made() == expected


def test_a_training_continues_only_when_its_budget_has_grown():
    task(True).run(append, "cpu")
    task(True, epochs=2).run(append, "cpu")
    assert made() == "aa"
    task(True, epochs=3, rate=2).run(append, "cpu")
    assert made() == "a"
    assert [path.read_text() for path in sorted(Path("old/exp").glob("*/made"))] == ["a", "aa"]


def test_an_edited_output_is_kept_while_current_and_then_moved_aside():
    task().run(append, "cpu")
    Path("exp/out/made").write_text("mine")
    task().run(append, "cpu")
    assert made() == "mine"
    task(rate=2).run(append, "cpu")
    assert made() == "a"
    assert Path("old/exp/out.1/made").read_text() == "mine"
