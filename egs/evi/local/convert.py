"""Usage: convert.py EVI_DIR LANGUAGE OUT_DIR

Writes EVI's value lists, and its turns as logs with no transcripts.
"""

import csv
import json
import sys
import zlib
from collections import defaultdict
from pathlib import Path

# A speaker's set follows from the id alone, so it is the same in any part of the release.
SETS = ("train", "train", "train", "valid", "dev")


def read_rows(corpus: Path, name: str, delimiter: str) -> list[dict[str, str]]:
    path = next(corpus.rglob(name), None) or sys.exit(f"{corpus} has no data/{name}.")
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter=delimiter))


def main(corpus: Path, language: str, out: Path) -> None:
    records = {row["scenario_id"]: row for row in read_rows(corpus, f"records.{language}.csv", ",")}
    (out / "lexicon").mkdir()
    for slot in ("postcode", "name"):
        values = sorted({record[slot] for record in records.values()})
        (out / f"lexicon/{slot}s.txt").write_text("\n".join(values), encoding="utf-8")
    lines = defaultdict(list)
    for turn in read_rows(corpus, f"dialogues.{language}.tsv", "\t"):
        if record := records.get(turn["scenario_id"]):
            speaker, slot = turn["speaker_id"], turn["item"]
            logged = {
                "id": f"{speaker}-{turn['dialogue_id']}-{turn['turn_num']}",
                "speaker": speaker,
                "context": f"request({slot})",
                "asr": json.loads(turn["nbest"]) or [""],
                "labels": [["inform", slot, record[slot]]],
            }
            lines[SETS[zlib.crc32(speaker.encode()) % len(SETS)]].append(json.dumps(logged))
    for name, each in lines.items():
        (out / f"{name}.jsonl").write_text("\n".join(each))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
