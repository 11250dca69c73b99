"""Language codes."""

_PACKAGES = {"zh": ["cn2an", "pypinyin"]}


def family(language: str) -> str:
    """Return a code without its region."""
    return language.partition("-")[0]


def packages_of(language: str) -> list[str]:
    """Return the packages that only this language needs."""
    return _PACKAGES.get(family(language), [])
