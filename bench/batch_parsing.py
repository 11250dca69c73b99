"""Usage: python -m bench.batch_parsing SLURP_WORK_DIR

`parse_many` of the test set's distinct hypotheses, against the same encoder in `transformers` with
a linear head for tags and one for intents, in batches of 64 by length.
"""

import sys
import time
from itertools import batched
from pathlib import Path

import slu
from bench.timing import in_own_process
from slu.kaldi.nbest import read_nbest

_WARM_UP = 200


def ours(work: Path, texts: list[str]) -> float:
    model = slu.load(work / "exp/model")
    list(model.parse_many(texts[:_WARM_UP]))
    start = time.process_time()
    list(model.parse_many(texts[_WARM_UP:]))
    return time.process_time() - start


def peer(work: Path, texts: list[str]) -> float:
    import torch
    import transformers

    folder = next(work.glob("dump/models/*/*"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    encoder = transformers.AutoModel.from_pretrained(folder).eval()
    tags, intents = (torch.nn.Linear(encoder.config.hidden_size, n) for n in (111, 60))

    @torch.inference_mode()
    def parse(sentences: list[str]) -> None:
        for batch in batched(sorted(sentences, key=len), 64):
            states = encoder(**tokenizer(list(batch), padding=True, return_tensors="pt"))[0]
            tags(states).argmax(2).tolist(), intents(states[:, 0]).argmax(1).tolist()

    parse(texts[:_WARM_UP])
    start = time.process_time()
    parse(texts[_WARM_UP:])
    return time.process_time() - start


def main(work: Path) -> None:
    lists = read_nbest(work / "data/test/hyps/given").values()
    texts = list(dict.fromkeys(each[0].text for each in lists if each[0].text))
    own, theirs = (in_own_process(side, work, texts) for side in (ours, peer))
    count = len(texts) - _WARM_UP
    print(f"{count} sentences: {own:.2f} s, transformers {theirs:.2f} s: {theirs / own:.2f} times")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
