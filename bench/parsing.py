"""Usage: python -m bench.parsing CATSLU_WORK_DIR

`parse` of one utterance at a time, warm, on one thread: against a forward pass of
bert-base-chinese, and with a million places in the ontology. Each has a process of its own, and
sees no sentence twice.
"""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import slu
from bench.places import enlarge
from bench.timing import in_own_process
from slu.kaldi.nbest import read_nbest

BERT = "google-bert/bert-base-chinese"


def measure(name: str, work: Callable[[str], object], texts: list[str]) -> float:
    times = []
    for text in texts:
        start = time.process_time()
        work(text)
        times.append(1000 * (time.process_time() - start))
    median, slow = np.percentile(times[20:], [50, 99])
    print(f"{name}: median {median:.1f} ms, 99th percentile {slow:.1f} ms", flush=True)
    return median


def _copy(work: Path, name: str) -> Path:
    shutil.rmtree(work / "bench" / name, ignore_errors=True)
    return shutil.copytree(work / "exp/model", work / "bench" / name)


def parse(name: str, model: Path, texts: list[str]) -> float:
    return measure(name, slu.load(model).parse, texts)


def forward(texts: list[str]) -> float:
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT)
    bert = transformers.AutoModel.from_pretrained(BERT).eval()
    with torch.inference_mode():
        return measure(BERT, lambda text: bert(**tokenizer(text, return_tensors="pt")), texts)


def main(work: Path) -> None:
    lists, learnt = (
        read_nbest(work / "data/dev/hyps/given"),
        read_nbest(work / "data/train/hyps/given"),
    )
    seen = {"", *(each[0].text for each in learnt.values())}
    texts = list(dict.fromkeys(e[0].text for e in lists.values() if e[0].text not in seen))[:400]
    ours, theirs = (
        in_own_process(parse, "parse", work / "exp/model", texts),
        in_own_process(forward, texts),
    )
    print(f"{theirs / ours:.1f} times as fast")
    if not (work / "bench/lang").exists():
        enlarge(work / "data/lang", work / "bench/lang")
    large = _copy(work, "large")
    shutil.rmtree(large / "lang")
    (large / "lang").symlink_to("../lang")
    slowed = in_own_process(parse, "parse, a million places", large, texts)
    print(f"{slowed / ours:.1f} times as slow")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
