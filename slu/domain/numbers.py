"""Digits and symbols as the words that a speaker says."""

from slu.domain.languages import family

# Longer runs of digits are codes and telephone numbers, which are said one digit at a time.
_LONGEST_CARDINAL = 6
# The symbols that end a name and tell it from another: A+, A-, C#.
_SYMBOLS = {
    "de": {"+": "plus", "-": "minus", "#": "sharp"},
    "en": {"+": "plus", "-": "minus", "#": "sharp"},
    "es": {"+": "más", "-": "menos", "#": "sostenido"},
    "fr": {"+": "plus", "-": "moins", "#": "dièse"},
    "zh": {"+": "加", "-": "减", "#": "sharp"},
}
# With no spaces between number words, 7:15 would read as 75 if its colon were dropped.
_CLOCK_MARKS = {"zh": "点", "ja": ":"}


def _converter(language: str) -> str:
    """Return num2words's name for a language, which has the region if that counts otherwise."""
    from num2words import CONVERTER_CLASSES

    own, _, region = language.partition("-")
    regional = f"{own}_{region.upper()}"
    # en_IN would write lakhs, where recognisers write thousands.
    is_regional = regional in CONVERTER_CLASSES and own in ("fr", "pt")
    return regional if is_regional else {"nb": "no"}.get(own, own)


def has_number_words(language: str) -> bool:
    # Both libraries take longer to import than most commands take to run.
    if family(language) == "zh":
        return True
    from num2words import CONVERTER_CLASSES

    # num2words fails on most Amharic numbers above a thousand.
    return _converter(language) in CONVERTER_CLASSES.keys() - {"am"}


def spell(digits: str, language: str) -> str:
    """Write `12` as `twelve`. A language with no known number words keeps the digits."""
    if len(digits) > 1 and (int(digits[0]) == 0 or len(digits) > _LONGEST_CARDINAL):
        return " ".join(spell(digit, language) for digit in digits)
    if not has_number_words(language):
        return digits
    if family(language) == "zh":
        from cn2an import an2cn

        return str(an2cn(int(digits)))
    from num2words import num2words

    return str(num2words(int(digits), lang=_converter(language)))


def spell_ordinal(number: int, language: str, in_digits: bool) -> str:
    """Write 2 as `second` or `2nd`."""
    from num2words import num2words

    form = "ordinal_num" if in_digits else "ordinal"
    return str(num2words(number, lang=_converter(language), to=form))


def spell_symbols(symbols: str, language: str) -> list[str]:
    """Return the words for the symbols that end a name, or none if the language lacks them."""
    words = _SYMBOLS.get(family(language))
    return [words[symbol] for symbol in symbols] if words else []


def spell_clock_mark(language: str) -> list[str]:
    """Return the token for the colon of 7:15, in the languages that need one."""
    return list(_CLOCK_MARKS.get(family(language), ""))
