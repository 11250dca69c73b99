"""The espeak-ng library, which ships in the `espeakng-loader` wheel."""

import ctypes
import re
import threading
from functools import cache
from itertools import count, takewhile

import espeakng_loader

from slu.errors import InputError

_SYNCHRONOUS = 2
_UTF8 = 1
_RATE, _PITCH = 1, 3
_SAMPLES = ctypes.POINTER(ctypes.c_short)
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, _SAMPLES, ctypes.c_int, ctypes.c_void_p)
_IPA_WITH_SPACES = 0x02 | ord(" ") << 8
# Stress and length marks, and the names of languages that a foreign word switches to.
_NOT_PHONES = re.compile(r"\(.*?\)|[ˈˌː-]")

# The library keeps its voice in a global.
LOCK = threading.RLock()


class _Voice(ctypes.Structure):
    """The library's `espeak_VOICE`."""

    _fields_ = (
        *((name, ctypes.c_char_p) for name in ("name", "languages", "identifier")),
        *((name, ctypes.c_ubyte) for name in ("gender", "age", "variant", "unused")),
        ("score", ctypes.c_int),
        ("spare", ctypes.c_void_p),
    )


@cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(espeakng_loader.get_library_path())
    loaded.espeak_Initialize(_SYNCHRONOUS, 0, espeakng_loader.get_data_path().encode(), 0)
    loaded.espeak_TextToPhonemes.restype = ctypes.c_char_p
    loaded.espeak_ListVoices.restype = ctypes.POINTER(ctypes.POINTER(_Voice))
    return loaded


_selected = [""]


@cache
def _voices() -> list[tuple[int, str, str, str]]:
    """Return the priority, language code, file and name of each voice, the preferred last."""
    voices, ranked = library().espeak_ListVoices(None), []
    for voice in takewhile(bool, map(voices.__getitem__, count())):
        # Each language is a byte of priority, a code and a zero. A last zero ends the list.
        at = ctypes.c_void_p.from_buffer(voice.contents, _Voice.languages.offset).value or 0
        names = voice.contents.identifier.decode(), voice.contents.name.decode()
        while entry := ctypes.string_at(at):
            ranked.append((entry[0], entry[1:].decode().lower(), *names))
            at += len(entry) + 1
    return sorted(ranked, reverse=True)


def code_of(name: str) -> str:
    """Return the code of a language from its English name, or nothing."""
    codes = (code for _, code, _, own in _voices() if own.lower().split()[0] == name)
    return min(codes, key=len, default="").partition("-")[0]


def select_voice(name: str) -> None:
    """Choose a language, with an optional variant: `en-us+f3`. Hold `LOCK` while using it."""
    if name == _selected[0]:
        return
    code, plus, variant = name.partition("+")
    # Few voices are named after their codes, and few regions have a voice of their own.
    files = {own: file for _, own, file, _ in _voices()}
    file = files.get(code.lower()) or files.get(code.partition("-")[0], code)
    names = name, file + plus + variant
    if all(library().espeak_SetVoiceByName(each.encode()) != 0 for each in names):
        raise InputError(f"espeak-ng has no language '{name}'. Use a code such as en, es or zh.")
    _selected[0] = name


def phonemes(word: str, language: str) -> list[str]:
    text = ctypes.c_char_p(word.encode())
    clauses = []
    with LOCK:
        select_voice(language)
        while text.value:
            clause = library().espeak_TextToPhonemes(ctypes.byref(text), _UTF8, _IPA_WITH_SPACES)
            clauses.append(clause.decode())
    return _NOT_PHONES.sub("", " ".join(clauses)).split()


def speak(text: str, voice: str, words_a_minute: int, pitch: int, seed: int) -> tuple[bytes, int]:
    """Synthesise a text, and return 16-bit samples and their rate. `pitch` is from 0 to 100."""
    chunks = []

    @_CALLBACK
    def collect(samples: ctypes.c_void_p, count: int, _events: int) -> int:
        chunks.append(ctypes.string_at(samples, 2 * count) if count > 0 else b"")
        return 0

    encoded = text.encode()
    with LOCK:
        select_voice(voice)
        espeak = library()
        espeak.espeak_SetSynthCallback(collect)
        espeak.espeak_ng_SetRandSeed(ctypes.c_long(seed))
        espeak.espeak_SetParameter(_RATE, words_a_minute, 0)
        espeak.espeak_SetParameter(_PITCH, pitch, 0)
        espeak.espeak_Synth(encoded, ctypes.c_size_t(len(encoded) + 1), 0, 0, 0, _UTF8, None, None)
        return b"".join(chunks), espeak.espeak_ng_GetSampleRate()
