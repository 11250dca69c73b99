"""Past a limit there is a quick refusal by name, in little memory."""

import resource

import pytest

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
PHRASES = "".join(f"  p{n + 1}: <p{n}> <p{n}> <p{n}>\n" for n in range(18))
GRAPH, PREPARE = "graph out --{} {}", "prepare domain {} out"

CASES = {
    "utterance": (GRAPH.format("text", "t"), "t", lambda: "u" + " a" * 500_000, "limit is 1000"),
    "n-best list": (
        GRAPH.format("nbest", "."),
        "text",
        lambda: "".join(f"u-{n} a b{n}\n" for n in range(1, 100_000)),
        "limit of 1000 hypotheses",
    ),
    "aligned tokens": (
        GRAPH.format("nbest", "."),
        "text",
        lambda: "".join(f"u-{n} b{n}{' a' * 900}\n" for n in range(1, 900)),
        "limits are 1000 and 50000",
    ),
    "Kaldi lattice": (
        GRAPH.format("lattice", "l"),
        "l",
        lambda: "u\n" + "0 1 a\n" * 20_000_000,
        "limit of 1000000 arcs",
    ),
    "SLF": (GRAPH.format("lattice", "l"), "l", lambda: "N=2 L=9000000\n", "limit of 1000000 arcs"),
    "nesting": (
        PREPARE.format("d.yaml"),
        "d.yaml",
        lambda: "a: " + "[" * 500 + "]" * 500,
        "limit of 50",
    ),
    "aliases": (PREPARE.format("d.yaml"), "d.yaml", lambda: LAUGHS, "limit of 2000000"),
    "endless alias": (PREPARE.format("d.yaml"), "d.yaml", lambda: "a: &a [*a]", "limit of 2000000"),
    "template": (
        PREPARE.format("d.yaml"),
        "d.yaml",
        lambda: f"language: en\nsentences: ['{'[' * 10**5}a{']' * 10**5}']",
        "20 levels",
    ),
    "expansion": (
        PREPARE.format("d.yaml"),
        "d.yaml",
        lambda: f"language: en\nsentences: [<p18>]\nphrases:\n  p0: a\n{PHRASES}",
        "1000 parts",
    ),
    "generated set": (
        PREPARE.format("d.yaml"),
        "d.yaml",
        lambda: "language: en\nsentences: [a]\ngenerate: {train: 1000000000}",
        "999999",
    ),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused(case, shell, write, tmp_path):
    command, name, content, message = CASES[case]
    write(name, content())
    threads = {"OPENBLAS_NUM_THREADS": "1"}
    done = shell("slu", *command.split(), cwd=tmp_path, check=False, preexec_fn=capped, env=threads)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert message in done.stderr


DENSE = """
import random
from slu.graph.wordgraph import WordGraph
rng = random.Random(0)
pairs = [(a, b) for b in range(633) for a in range(b)]
arcs = [(a, b, rng.choice(["", *"abcdefgh"]), rng.random()) for a, b in pairs]
graph = WordGraph.from_arcs(arcs, 0, 632)
print(len(graph.nbest(10)))
"""


def test_a_dense_lattice_is_searched_in_little_time_and_memory(shell):
    """It has 200,000 arcs, one between every two nodes."""
    shell("python", "-c", DENSE.replace("633", "4").replace("632", "3"))  # Compiles the kernels.
    threads = {"OPENBLAS_NUM_THREADS": "1"}
    assert shell("python", "-c", DENSE, preexec_fn=capped, env=threads).stdout == "10\n"
