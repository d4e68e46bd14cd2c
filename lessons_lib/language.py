"""The language of what a student reads: captions, notes and the checkers' messages."""

from lessons_lib.checks import check_option

LANGUAGES = ("zh", "en")
_language = "en"


def set_language(name: str) -> None:
    """Speak "zh" or "en" from now on. A lesson's first cell does this."""
    global _language
    _language = check_option("language", name, LANGUAGES)


def language() -> str:
    """The language being spoken: "zh" or "en"."""
    return _language


def tr(zh: str, en: str) -> str:
    """One text, given in both languages side by side."""
    return zh if _language == "zh" else en
