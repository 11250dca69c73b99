"""`slu step`, as a user's own steps call it."""

import os
import shutil
from pathlib import Path

import pytest

SCRIPT = 'cat in >> "$1/made"; test ! -e fail'


@pytest.fixture
def step(cli, tmp_path, monkeypatch):
    """Run a step that appends the file `in` to its output. Gives what it said."""
    monkeypatch.chdir(tmp_path)
    Path("in").write_text("a")

    def step(*flags, code=0, command=("sh", "-c", SCRIPT, "sh"), **settings):
        written = {"epochs": 1, "rate": 1} | settings
        Path("my.yaml").write_text("\n".join(f"{key}: {each}" for key, each in written.items()))
        inputs = ["--in", "in", "--optional", "maybe", "--settings", "my.yaml"]
        done = cli("step", *inputs, "--out", "exp/out", *flags, "--", *command, "{out}")
        assert done[0] == code, done
        return done[1] + done[2]

    return step


def made():
    return Path("exp/out/made").read_text()


def test_only_a_real_change_makes_an_output_stale(step):
    assert "making exp/out: it is missing" in step()
    Path("in").write_text("a")
    assert "exp/out is current" in step()
    assert "rate changed" in step(rate=2)
    assert "the step's version changed" in step("--version", 2, rate=2)
    step()
    Path("maybe").write_text("")
    Path("in").write_text("b")
    assert "in, maybe changed" in step()
    assert made() == "b"
    assert not Path("old").exists()
    Path("exp/out/made").unlink()
    assert "its made is missing" in step()
    assert "the command changed" in step(command=("sh", "-c", f"{SCRIPT};", "sh"))


def test_an_edit_that_keeps_the_size_and_time_is_seen(step):
    step()
    before = Path("in").stat()
    Path("in").write_text("b")
    os.utime("in", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "in changed" in step()
    assert made() == "b"


def test_a_script_and_those_that_it_calls_are_inputs(step, write):
    write("local/first.sh", '# local/unused.sh\nsh "$(dirname "$0")/second.sh" "$1"')
    write("local/second.sh", 'python3 local/third.py > "$1/made"')
    write("local/third.py", "import words\nprint(words.WORD, end='')")
    for word in ("one", "other"):
        write("local/words.py", f"WORD = '{word}'")
        step(command=("sh", "local/first.sh"))
        assert made() == word
    write("local/unused.sh", "")
    assert "is current" in step(command=("sh", "local/first.sh"))


def test_a_folder_of_outputs_is_an_input(step, cli):
    words = "step", "--in", "exp", "--out", "copy", "--", "cp", "exp/out/../out", "-r", "{out}"
    for text in "ab":
        Path("in").write_text(text)
        step()
        assert cli(*words)[0] == 0
        assert Path("copy/out/made").read_text() == text


@pytest.mark.parametrize(("flags", "expected"), [([], "a"), (["--training"], "aa")])
def test_half_a_result_never_looks_finished_and_a_training_resumes(step, flags, expected):
    Path("fail").touch()
    assert "ended with code 1" in step(*flags, code=1)
    assert not Path("exp/out").exists()
    Path("fail").unlink()
    step(*flags)
    assert made() == expected


def test_a_training_continues_only_when_its_budget_has_grown(step):
    step("--training")
    step("--training", epochs=10)
    assert made() == "aa"
    step("--training", epochs=11, rate=2)
    assert made() == "a"
    assert [path.read_text() for path in sorted(Path("old/exp").glob("*/made"))] == ["a", "aa"]


@pytest.mark.parametrize("name", ["made", "notes.log", ".git/HEAD", ".hidden/my.csv"])
def test_an_edit_stays_until_the_result_differs_and_is_then_moved_aside(step, write, name):
    step()
    write(f"exp/out/{name}", "mine")
    step()
    step(rate=2)
    assert Path("exp/out", name).read_text() == "mine"
    Path("in").write_text("b")
    assert f"old/exp/out.1, with your changes to {name}" in step()
    assert (made(), Path("old/exp/out.1", name).read_text()) == ("b", "mine")


def test_what_stood_there_is_moved_aside_and_a_link_is_not_followed(step, write):
    write("exp/out/mine", "mine")
    step()
    assert Path("old/exp/out.1/mine").exists()
    shared = shutil.move("exp/out", "shared")
    Path("exp/out").symlink_to(Path(shared).absolute())
    Path("in").write_text("b")
    step()
    assert (made(), Path("shared/made").read_text()) == ("b", "a")


def test_a_shared_output_leaves_other_files_where_they_are(step, write):
    write("exp/out/.git/HEAD", "mine")
    for text in "ab":
        Path("in").write_text(text)
        step("--shared")
        assert (made(), Path("exp/out/.git/HEAD").read_text()) == (text, "mine")
    assert not Path("old").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--in", "h/lat", "--out", "h", "--", "touch", "{out}/a"], "holds the input"),
        (["--out", "h", "--", "cp", "h/lat", "{out}"], "holds the input"),
        (["--out", ".", "--", "touch", "{out}/a"], "holds the current directory"),
        (["--out", "o", "--", "touch", "o/a"], "must write into {out}"),
        (["--in", "nosuch", "--out", "o", "--", "touch", "{out}/a"], "needs nosuch"),
    ],
)
def test_mistakes_are_refused(step, cli, write, words, message):
    write("h/lat", "mine")
    code, _, error = cli("step", *words)
    assert (code, message in error) == (1, True), error
    assert Path("h/lat").read_text() == "mine"


def test_warnings_are_counted_and_shown_again_while_the_output_is_used(step):
    noisy = "sh", "-c", "echo 'warning: one' >&2; echo 'warning: two' >&2"
    for _ in range(2):
        assert "one (2 warnings in all: see exp/out/task.log)" in step(command=noisy)
