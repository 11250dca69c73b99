"""Usage: python -m bench.parsing CATSLU_WORK_DIR

`parse` of one utterance at a time, warm, on one thread: against a forward pass of
bert-base-chinese, and with a million places in the ontology. No model sees a sentence twice.
"""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import transformers

import slu
from bench.places import enlarge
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


def main(work: Path) -> None:
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    lists = read_nbest(work / "data/dev/hyps/given").values()
    texts = list(dict.fromkeys(each[0].text for each in lists if each[0].text))[:400]
    ours = measure("parse", slu.load(work / "exp/model").parse, texts)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BERT)
    bert = transformers.AutoModel.from_pretrained(BERT).eval()
    with torch.inference_mode():
        theirs = measure(
            BERT, lambda text: bert(**tokenizer(text, return_tensors="pt")), texts[:120]
        )
    print(f"{theirs / ours:.1f} times as fast")
    if not (work / "bench/lang").exists():
        enlarge(work / "data/lang", work / "bench/lang")
    large = _copy(work, "large")
    shutil.rmtree(large / "lang")
    (large / "lang").symlink_to("../lang")
    slowed = measure("parse, a million places", slu.load(large).parse, texts)
    print(f"{slowed / ours:.1f} times as slow")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
