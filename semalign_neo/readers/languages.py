"""Language codes in one spelling."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache

import langcodes

from semalign_neo.errors import InputError

# The library reads these as other languages (Serbian, Filipino), which dictionaries keep apart.
_OWN = {"sh": "sh", "hbs": "sh", "tl": "tl", "tgl": "tl", "simple": "en"}
# The editions that kaikki.org extracts, by the name that each gives to its own language.
WIKTIONARY_EDITIONS = {
    "english": "en",
    "deutsch": "de",
    "français": "fr",
    "español": "es",
    "italiano": "it",
    "nederlands": "nl",
    "português": "pt",
    "język polski": "pl",
    "čeština": "cs",
    "русский": "ru",
    "νέα ελληνικά": "el",
    "türkçe": "tr",
    "kurmancî": "ku",
    "bahasa indonesia": "id",
    "bahasa melayu": "ms",
    "tiếng việt": "vi",
    "ไทย": "th",
    "漢語": "zh",
    "日本語": "ja",
    "한국어": "ko",
}


@lru_cache(maxsize=8192)
def shortest_code(code: str) -> str:
    """`de` for `deu`, `ger`, `DE` or `de-CH`. A code of Wiktionary's own, like `gem-pro`, stays whole."""
    code = code.strip().lower().replace("_", "-")
    tag = re.fullmatch(r"([a-z]{2,3})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", code)
    base = tag[1] if tag else code
    if base in _OWN or not tag:
        return _OWN.get(base, code)
    return langcodes.Language.get(base).language or base


def stated_language(given: str) -> str:
    """The code of the language that a user gives, by a code or by its English name."""
    code = shortest_code(given)
    if re.fullmatch(r"([a-z]{2,3}|x)(-[a-z\d]+)*", code):
        return code
    if named := language_named(given.strip().title()):
        return shortest_code(named)
    raise InputError(f"{given[:80]!r} is not a language code. Give one such as en, de or fra.")


@lru_cache(maxsize=8192)
def language_of_tag(tag: str | None) -> str:
    """`de` for `de-CH-1901` or any other BCP 47 tag; "" for none. A private language keeps its name: `qaa-x-kal`."""
    tag = (tag or "").strip().lower().replace("_", "-")
    primary = tag.partition("-")[0]
    if primary not in ("x", "qaa"):
        return shortest_code(primary)
    return re.sub(r"^qaa-(?:\w+-)*?(x-\w+).*", r"qaa-\1", tag)


def language_name(code: str, in_language: str = "en") -> str | None:
    """What Unicode's data calls a language: `Englisch` for `en` in `de`."""
    return _names(in_language).get(code)


def language_named(name: str) -> str | None:
    """The code of a language, by its English name."""
    return next((code for code, known in _names("en").items() if known == name), None)


@cache
def _names(language: str) -> Mapping[str, str]:
    from babel import Locale

    return Locale.parse(language).languages
