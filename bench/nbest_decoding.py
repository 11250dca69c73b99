"""`slu recognise` beside `espnet2.bin.asr_inference`: 10-best lists, at beam 10, of one checkpoint.

Usage: python -m bench.nbest_decoding WORK_DIR [SET]
WORK_DIR is a finished run of egs/an4 or egs/navigation.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.timing import timed
from slu.domain.text import normalise
from slu.kaldi.nbest import read_nbest

BEAM, CTC_WEIGHT = 10, 0.5


def main(work: Path, set_name: str = "test") -> None:
    model, feats = work / "exp/asr_finetune", work / "dump/fbank" / set_name
    lang = ["--lang", work / "data/lang"]
    with TemporaryDirectory() as name:
        source, ours, theirs = (Path(name, each) for each in ("source", "ours", "theirs"))
        config = Path(name, "search.yaml")
        config.write_text(json.dumps({"beam": BEAM, "nbest": BEAM, "ctc_weight": CTC_WEIGHT}))
        timed("slu", "make-source", "--config", config, model, source, *lang)
        own = timed(
            "slu", "recognise", source, work / "data" / set_name, ours, "--feats", feats, *lang
        )
        options = {
            "asr_train_config": model / "config.yaml",
            "asr_model_file": model / "valid.loss.ave.pth",
            "data_path_and_name_and_type": f"{feats / 'feats.scp'},speech,kaldi_ark",
            "output_dir": theirs,
            "beam_size": BEAM,
            "nbest": BEAM,
            "ctc_weight": CTC_WEIGHT,
            "num_workers": 0,
            "log_level": "ERROR",
        }
        words = (word for key, value in options.items() for word in (f"--{key}", value))
        peer = timed(sys.executable, "-m", "espnet2.bin.asr_inference", *words)
        found, expected = read_nbest(ours), read_nbest(theirs)
    same = sum(
        found[key][0].text == normalise(lists[0].text.replace("<unk>", ""))
        for key, lists in expected.items()
    )
    print(f"{len(expected)} utterances, whole processes, one thread")
    print(f"slu recognise: {own}\nESPnet: {peer}")
    print(f"{peer.cpu / own.cpu:.1f} times as fast, with the same 1-best on {same}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
