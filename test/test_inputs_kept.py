"""No command overwrites its input."""

import gzip
import shlex

import pytest

from slu.cli import COMMANDS

LATTICE = "u1\n0 1 7 1,2,\n0 1 9 2,2,\n1 0,0,\n\n"
FILES = {
    "h/lat.txt": LATTICE,
    "h/words.txt": "<eps> 0\ntea 7\ntee 9\n",
    "z/lat.1.gz": gzip.compress(LATTICE.encode()),
    "z/words.txt": "<eps> 0\ntea 7\ntee 9\n",
    "n/text": "u1-1 tea\n",
    "n/score": "u1-1 -1\n",
    "best": "u1 Tea!\n",
    "ctm": "u1 1 0 1 tea\n",
    "segments": "a u1 0 1\n",
    "semantic": "u1 inform(drink=tee)\n",
    "lang/ontology.yaml": "language: en\nslots: {drink: {values: drinks.txt}}\n",
    "lang/drinks.txt": "tea\n",
}
REFUSED = [
    "graph h --lattice h/lat.txt",
    "graph h --lattice ark:h/lat.txt --words z/words.txt",
    "graph h --nbest h",
    "graph linked --lattice h/lat.txt",
    "graph z --lattice z/lat.1.gz",
    "graph z --lattice z/lat.1.gz --words h/words.txt",
    "graph z --lattice 'gunzip -c z/lat.*.gz |' --words h/words.txt",
    "best-path h h/lat.txt",
    "best-path linked h/words.txt",
    "rover best --text best",
    "rover symbolic --text best",
    "rover n/score --nbest n",
    "rover ctm --ctm 'cat ctm |'",
    "rover segments --ctm ctm --segments segments",
    "draw h u1 lattice.dot",
    "recover lang semantic semantic",
    "recover lang semantic lang/drinks.txt",
    "job best cat best",
]
# These print their results, or write only where nothing is, or keep a backup.
OTHERS = {"parse", "read-value", "validate", "score", "wer", "compare", "new", "fix", "step"}
OTHERS |= {"suggest", "compile"}


@pytest.fixture
def files(write, tmp_path, monkeypatch):
    """Gives the names of the files that have changed."""
    written = {name: write(name, content).read_bytes() for name, content in FILES.items()}
    for link, target in (("linked", "h"), ("symbolic", "best"), ("lattice.dot", "h/lat.txt")):
        (tmp_path / link).symlink_to(target)
    monkeypatch.chdir(tmp_path)
    return lambda: [name for name in FILES if (tmp_path / name).read_bytes() != written[name]]


@pytest.mark.parametrize("command", REFUSED)
def test_an_input_is_refused_as_the_output(command, cli, files):
    code, _, error = cli(*shlex.split(command))
    assert (code, files()) == (1, [])
    assert "is an input, and would be overwritten" in error


def test_every_command_that_writes_has_a_case():
    assert COMMANDS.keys() - OTHERS == {command.split()[0] for command in REFUSED}


def test_standard_input_is_an_input(shell, files, tmp_path):
    with (tmp_path / "best").open() as stream:
        done = shell("slu", "rover", "best", "--text", "-", stdin=stream, check=False)
    assert (done.returncode, files()) == (1, [])


def test_an_earlier_output_is_replaced(cli, files, tmp_path):
    for source in ("h/lat.txt", "z/lat.1.gz"):
        assert cli("graph", "g", "--lattice", source)[0] == 0
        assert cli("best-path", "g", "g/text")[0] == 0
    assert ((tmp_path / "g/text").read_text(), files()) == ("u1 tea\n", [])
