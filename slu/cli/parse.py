"""Understand sentences or recordings with a packed model, one JSON line each.

Given neither, it reads standard input, and answers every line as soon as it comes.
With --json, each line is a request such as {"id": 1, "nbest": ["to rome", "to roam"]}.
With --stream, standard input is live audio, and each utterance is answered when it ends.
"""

import codecs
import json
import os
import sys
import wave
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

import msgspec

from slu.asr.settings import PAUSE_SECONDS
from slu.errors import InputError
from slu.graph import results
from slu.model import Model
from slu.packed.requests import Request
from slu.schema import convert

INTERMIXED = True


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL_DIR")
    parser.add_argument("texts", metavar="TEXT", nargs="*")
    parser.add_argument(
        "--audio", metavar="FILE", action="append", default=[], help="a recording; may be repeated"
    )
    parser.add_argument("--context", default="", help="the system's previous turn, as items")
    parser.add_argument(
        "--now", type=datetime.fromisoformat, help="what dates count from, as 2027-01-31T09:00"
    )
    parser.add_argument("--json", action="store_true", help="read one JSON request a line")
    parser.add_argument("--stream", action="store_true", help="read 16-bit mono samples")
    parser.add_argument("--rate", type=int, default=16000, help="those of --stream in a second")
    parser.add_argument(
        "--pause", type=float, default=PAUSE_SECONDS, help="the seconds that end an utterance"
    )
    parser.add_argument("--device", default="cpu")


def _waiting_lines() -> Iterator[list[bytes]]:
    """The whole lines that have arrived: one from a person, or a batch from a file."""
    pending = bytearray()
    while chunk := sys.stdin.buffer.read1(1 << 16):  # type: ignore[union-attr]
        pending += chunk
        if b"\n" in chunk:
            lines, _, pending = pending.rpartition(b"\n")
            yield bytes(lines).split(b"\n")
    if pending:
        yield [bytes(pending)]


def _answers(model: Model, lines: list[bytes], args: Namespace) -> Iterator[dict[str, Any]]:
    """Answer each line. One that is not text gets an error, and the rest go on."""
    texts, faults = [], {}
    for number, line in enumerate(lines):
        try:
            texts.append(line.decode("utf-8-sig").removesuffix("\r"))
        except UnicodeDecodeError:
            texts.append("")
            faults[number] = {"confidence": 0.0, "error": "this line is not UTF-8 text."}
    for number, answer in enumerate(model.parse_many(texts, args.context, args.now)):
        yield answer | faults.get(number, {})


def _requests() -> Iterator[bytes]:
    """Yield each line, or all the lines of an object that is indented, as Vosk's results are."""
    for line in sys.stdin.buffer:
        lines = [line]
        while line.strip() == b"{" and lines[-1][:1] not in (b"}", b""):
            lines.append(sys.stdin.buffer.readline())
        yield b"".join(lines)


def _answer(model: Model, line: bytes, args: Namespace) -> dict[str, Any] | None:
    """Answer one request, or say what is wrong with it. The options are its defaults.

    A recogniser's own result is a request too, and a partial one gets no answer.
    """
    try:
        written = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8))
    except (ValueError, RecursionError) as error:
        return {"items": [], "error": f"the request is not JSON in UTF-8: {error}"}
    named = {"id": written["id"]} if isinstance(written, dict) and "id" in written else {}
    try:
        if isinstance(written, dict) and not results.KEYS.isdisjoint(written):
            if (listed := results.read_result(written, "the request")) is None:
                return None
            return named | model.parse(listed, args.context, now=args.now)
        request = convert(written, Request, "the request")
        hypotheses = request.hypotheses(model.description.inputs[model.input].settings)
        context = args.context if request.context is None else request.context
        now = request.time() or args.now
        return named | model.parse(hypotheses, context, request.recording(), now, request.values)
    except (InputError, OSError) as error:
        return named | {"items": [], "error": str(error)}


def _live_audio(rate: int) -> tuple[Iterator[bytes], int]:
    """Return standard input as it arrives, and its rate, which a WAV header gives if it has one."""
    stream: Any = sys.stdin.buffer
    if stream.peek(4).startswith(b"RIFF"):
        try:
            header = wave.open(stream)  # noqa: SIM115
        except (wave.Error, EOFError) as error:
            raise InputError(f"--stream takes 16-bit mono samples: {error}") from None
        if (header.getnchannels(), header.getsampwidth()) != (1, 2):
            raise InputError("--stream takes 16-bit mono samples. For arecord, add -f S16_LE -c 1.")
        rate = header.getframerate()
    return iter(partial(stream.read1, 1 << 16), b""), rate


def run(args: Namespace) -> None:
    if args.stream and (args.json or args.audio or args.texts not in ([], ["-"])):
        raise InputError("--stream reads standard input. Give no text, --audio or --json.")
    if args.json and (args.audio or args.texts not in ([], ["-"])):
        raise InputError("--json reads its requests from standard input. Give no text or --audio.")
    model = Model(args.model, args.device)
    if args.stream:
        for heard in model.stream(*_live_audio(args.rate), args.context, args.now, args.pause):
            print(json.dumps(heard, ensure_ascii=False), flush=True)
        return
    if args.json:
        for answer in filter(None, (_answer(model, each, args) for each in _requests())):
            print(json.dumps(answer, ensure_ascii=False), flush=True)
        return
    is_piped = args.texts == ["-"] or not (args.texts or args.audio)
    for lines in _waiting_lines() if is_piped else [list(map(os.fsencode, args.texts))]:
        for answer in _answers(model, lines, args):
            print(json.dumps(answer, ensure_ascii=False))
        sys.stdout.flush()
    for name in args.audio:
        answer = model.parse(None, args.context, "/dev/stdin" if name == "-" else name, args.now)
        print(json.dumps(answer, ensure_ascii=False), flush=True)
