"""Language codes, and what sets some languages apart."""

import re
from functools import cache

from slu.errors import InputError

# Snowball's stemmers, for the languages whose nouns take endings of case or definiteness.
STEMMERS = {
    "cs": "czech",
    "da": "danish",
    "el": "greek",
    "et": "estonian",
    "fi": "finnish",
    "hu": "hungarian",
    "lt": "lithuanian",
    "nb": "norwegian",
    "pl": "polish",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "sv": "swedish",
    "tr": "turkish",
    "uk": "ukrainian",
}
COMPOUNDING = ("af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "sv")
DOTLESS_I = ("az", "tr")

_PACKAGES = {"zh": ["cn2an", "pypinyin"], "ja": ["pykakasi"]}
# Countries' codes that people write for languages, and other names of languages.
_ALIASES = {"cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "kr": "ko", "ua": "uk"}
_ALIASES |= {"cmn": "zh", "no": "nb", "iw": "he", "in": "id", "chinese": "zh", "mandarin": "zh"}


def family(language: str) -> str:
    """Return a code without its region."""
    return language.partition("-")[0]


@cache
def language_code(written: str) -> str:
    """Return `en-gb` for `en_GB.UTF-8`, `de` for `deu` or `German`, and so on."""
    first, *rest = re.split("[-_]", written.strip().lower().partition(".")[0])
    # A script, such as Hans, makes no difference here.
    regions = [{"uk": "gb"}.get(each, each) for each in rest if len(each) in (2, 3)][:1]
    if first not in _ALIASES and len(first) > 3:
        from slu.domain.espeak import code_of

        first = code_of(first)
    elif first not in _ALIASES and len(first) == 3:
        import langcodes

        first = (langcodes.tag_is_valid(first) and langcodes.Language.get(first).language) or first
    if not re.fullmatch("[a-z]{2,3}", first := _ALIASES.get(first, first)):
        raise InputError(f"'{written}' is no language. Write a code such as en, de or pt-BR.")
    return "-".join([first, *regions])


def packages_of(language: str) -> list[str]:
    """Return the packages that only this language needs."""
    own = family(language)
    return _PACKAGES.get(own, []) + ["snowballstemmer"] * (own in STEMMERS)
