"""`slu rover` and `slu graph` beside `sctk rover`, on all the n-best lists of a recipe's run.

Usage: python -m bench.alignment WORK_DIR
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import timed
from slu.domain.text import tokens
from slu.files import write_lines
from slu.graph.sources import read_ctm_source, top_text
from slu.kaldi.nbest import Hypothesis, read_nbest, write_nbest
from slu.kaldi.tables import read_table
from slu.scoring.edits import count_edits


def all_lists(work: Path) -> dict[str, tuple[list[Hypothesis], str, Path]]:
    """Every list under a short key, with its utterance and its set."""
    found = [
        (hypotheses, key, data)
        for data in sorted(work.glob("data/*"))
        for path in sorted([*data.glob("hyps/*/text"), *work.glob(f"exp/hyps/*/{data.name}/text")])
        for key, hypotheses in read_nbest(path.parent).items()
    ]
    return {f"u{number:06}": each for number, each in enumerate(found)}


def _write_ctms(folder: Path, lists: dict[str, list[Hypothesis]]) -> list[object]:
    """One file a rank. SCTK wants every utterance in every file, and `@` for no words."""
    options: list[object] = []
    for rank in range(max(map(len, lists.values()))):
        lines = []
        for key, hypotheses in lists.items():
            words = tokens(hypotheses[rank % len(hypotheses)].text) or ["@"]
            step = 1 / len(words)
            lines += (f"{key} 1 {n * step:.3f} {step:.3f} {word} 1" for n, word in enumerate(words))
        write_lines(folder / f"{rank}.ctm", lines)
        options += ["-h", folder / f"{rank}.ctm", "ctm"]
    return options


def main(work: Path, folder: Path) -> None:
    found = all_lists(work)
    texts = {data: read_table(data / "text") for data in {each[2] for each in found.values()}}
    lists = {key: [Hypothesis(text) for text, _ in each[0]] for key, each in found.items()}
    write_nbest(folder / "nbest", lists)
    ctms = _write_ctms(folder, lists)
    options = "--nbest", folder / "nbest", "--weighting", "counts"
    # Kernels are compiled on the first run after installation, and never again.
    write_nbest(folder / "warm", dict(list(lists.items())[:10]))
    *_, start = (timed("slu", "rover", "-", "--nbest", folder / "warm") for _ in range(2))
    rover = timed("slu", "rover", folder / "voted", *options)
    graph = timed("slu", "graph", folder / "graphs", *options)
    peer = timed("sctk", "rover", *ctms, "-o", folder / "voted.ctm", "-m", "meth1", "-f", 0)
    ours = read_table(folder / "voted")
    theirs = {key: top_text(each) for key, each in read_ctm_source(folder / "voted.ctm").items()}
    print(f"{len(lists)} lists, {sum(map(len, lists.values()))} hypotheses")
    print(f"sctk rover: {peer}")
    for name, time in (("slu rover", rover), ("slu graph", graph)):
        print(f"{name}: {time}: {peer.cpu / time.cpu:.1f} times as fast")
    print(f"slu rover on ten lists: {start}")
    same = sum(tokens(ours[key]) == tokens(theirs.get(key, "")) for key in lists)
    print(f"the same sentence for {100 * same / len(lists):.1f}% of the lists")
    for name, voted in (("slu", ours), ("sctk", theirs)):
        pairs = (
            (tokens(texts[data][utterance]), tokens(voted.get(key, "")))
            for key, (_, utterance, data) in found.items()
        )
        print(f"{name}: {count_edits(pairs)}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
