"""Training speech from text, in varied voices, rates, rooms, channels and noise."""

import zlib

import numpy as np

from slu.asr.audio import Audio
from slu.asr.noise import colour, mix
from slu.asr.settings import VoiceSettings
from slu.asr.surroundings import NOISES, RATE, in_room
from slu.domain import espeak
from slu.domain.languages import family
from slu.domain.text import join, tokens

# espeak-ng's variants that sound like people. No voice is in two sets.
VOICES = {
    "train": "m1 m2 m3 m4 m5 m7 f1 f2 f4 f5 klatt klatt2 klatt4 Alex Andy Annie Denis Gene Hugo "
    "Jacky Lee Mario Michael adam anika antonio aunty benjamin boris david ed edward grandma "
    "gustave iven john linda max michel norbert pablo paul quincy rob steph travis victor",
    "valid": "m6 Andrea Diogo Marco caleb miguel steph2 zac",
    "test": "m8 f3 klatt3 Alicia Henrique Mike belinda pedro robert shelby",
}
_ACCENTS = {"en": ["en-us", "en-us", "en-us-nyc", "en"], "es": ["es", "es-419"]}


def _espeak_text(text: str, language: str) -> str:
    words = tokens(text, language)
    if family(language) == "zh":
        from pypinyin import Style, lazy_pinyin

        # pypinyin knows which reading a character has in a word.
        return " ".join(lazy_pinyin(join(words), Style.TONE3, neutral_tone_with_five=True))
    if family(language) == "ja":
        from slu.domain.kana import hiragana

        return hiragana(join(words))
    letters = [len(word) == 1 for word in ["", *words, ""]]
    # Beside other letters, "a" is a letter and no article.
    return " ".join(
        f"{word.upper()}-" if letters[at] and (letters[at - 1] or letters[at + 1]) else word
        for at, word in enumerate(words, 1)
    )


def synthesise(text: str, language: str, settings: VoiceSettings, key: str = "") -> Audio:
    """Speak a text. The key and the seed choose the voice, rate, pitch and noise."""
    rng = np.random.default_rng([settings.seed, zlib.crc32(key.encode())])
    accents = ["cmn-latn-pinyin"] if family(language) == "zh" else _ACCENTS.get(language)
    voice = f"{rng.choice(accents or [language])}+{rng.choice(VOICES[settings.voices].split())}"
    speed, pitch, snr = (
        rng.uniform(min(ends), max(ends))
        for ends in (settings.words_a_minute, settings.pitch, settings.snr)
    )
    seed, spelt = int(rng.integers(1 << 30)), _espeak_text(text, language)
    # The choices that are off by default leave the others' draws as they are.
    extra = np.random.default_rng(seed)
    formants = np.random.default_rng(seed + 1).uniform(
        min(settings.formants), max(settings.formants)
    )
    speed /= formants
    if settings.piper and extra.random() < settings.piper_share:
        from slu.asr import piper

        written = text if family(language) in ("ja", "zh") else spelt
        speech = piper.speak(written, str(extra.choice(settings.piper)), speed, extra)
    else:
        sound, rate = espeak.speak(spelt, voice, round(speed), round(pitch), seed)
        speech = Audio(np.frombuffer(sound, np.int16) / np.float32(32768), rate)
    # Played a little faster or slower, a voice has another vocal tract.
    samples = speech.at(RATE, rng.uniform(0.92, 1.08) * formants)
    samples = np.pad(samples, rng.integers(800, round(RATE * settings.margin), 2))
    samples = in_room(samples, extra) if extra.random() < settings.rooms else samples
    samples = colour(samples, rng.normal(0, 3, 8))
    samples *= rng.uniform(0.1, 0.7) / max(np.abs(samples).max(), 1e-3)
    noise = NOISES[str(extra.choice(settings.noises))](len(samples), rng)
    return Audio(mix(samples, noise, snr, rng), RATE)
