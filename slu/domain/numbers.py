"""Digits as the words that a speaker says."""

# Longer runs of digits are codes and telephone numbers, which are said one digit at a time.
_LONGEST_CARDINAL = 6


def spell(digits: str, language: str) -> str:
    """`12` as `twelve`. In a language with no known number words, the digits themselves."""
    if len(digits) > 1 and (int(digits[0]) == 0 or len(digits) > _LONGEST_CARDINAL):
        return " ".join(spell(digit, language) for digit in digits)
    family = language.split("-")[0]
    # Both libraries take longer to import than most commands take to run.
    if family == "zh":
        from cn2an import an2cn

        return str(an2cn(int(digits)))
    from num2words import CONVERTER_CLASSES, num2words

    return str(num2words(int(digits), lang=family)) if family in CONVERTER_CLASSES else digits
