"""A recogniser's output units: characters or sentencepiece pieces, listed as ESPnet lists them."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import sentencepiece

from slu.errors import InputError
from slu.files import read_text, write_lines

BLANK, UNKNOWN, END, SPACE = "<blank>", "<unk>", "<sos/eos>", "<space>"
TOKENS, PIECES = "tokens.txt", "bpe.model"


class Units:
    def __init__(self, names: Sequence[str], pieces: bytes | None = None) -> None:
        self.names = list(names)
        self.pieces = pieces
        self._tokeniser = pieces and sentencepiece.SentencePieceProcessor(model_proto=pieces)
        self._numbers = {name: number for number, name in enumerate(names)}
        self._capitals = 2 * sum(map(str.isupper, names)) > sum(map(str.islower, names))

    @classmethod
    def learn(cls, sentences: Sequence[str], pieces: int | None = None) -> "Units":
        """Learn characters, or at most `pieces` sentencepiece units, the commonest first."""
        if not any(sentences):
            raise InputError("there is no text to take a recogniser's units from.")
        if not pieces:
            counts = Counter("".join(sentences))
            # In the order first seen, the rare characters would spell out their sentences.
            ranked = sorted(counts, key=lambda name: (-counts[name], name))
            names = [SPACE if name == " " else name for name in ranked]
            return cls([BLANK, UNKNOWN, *names, END])
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(sentences),
            model_writer=model,
            vocab_size=max(pieces, len(set("".join(sentences))) + 2),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",
            bos_id=-1,
            eos_id=-1,
            minloglevel=2,
        )
        tokeniser = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        return cls(
            [BLANK, *map(tokeniser.id_to_piece, range(len(tokeniser))), END], model.getvalue()
        )

    @classmethod
    def load(cls, directory: Path) -> "Units":
        pieces = (directory / PIECES).read_bytes() if (directory / PIECES).exists() else None
        return cls(read_text(directory / TOKENS).removesuffix("\n").split("\n"), pieces)

    def save(self, directory: Path) -> None:
        write_lines(directory / TOKENS, self.names)
        if self.pieces:
            (directory / PIECES).write_bytes(self.pieces)

    def encode(self, text: str) -> list[int]:
        text = text.upper() if self._capitals else text
        if self._tokeniser:
            names: Iterable[str] = self._tokeniser.encode(text, out_type=str)
        else:
            names = (SPACE if character == " " else character for character in text)
        return [self._numbers.get(name, self._numbers[UNKNOWN]) for name in names]

    def find(self, names: Iterable[str]) -> list[int | None]:
        """Return each name's index in this list, ignoring case if there is no exact match."""
        folded = {name.casefold(): number for name, number in self._numbers.items()}
        return [self._numbers.get(name, folded.get(name.casefold())) for name in names]

    def spellings(self) -> list[bytes]:
        """Return the bytes that each unit adds to the text."""
        marks = {BLANK: "", UNKNOWN: "", END: "", SPACE: " "}
        return [marks.get(name, name).replace("▁", " ").encode() for name in self.names]
