"""The columns of a dictionary's table that hold translations, and their languages."""

import re
from functools import cache

from semalign_neo.errors import InputError
from semalign_neo.readers.languages import shortest_code
from semalign_neo.readers.markup import without_markup
from semalign_neo.readers.options import ReadOptions
from semalign_neo.readers.table_cells import words_in
from semalign_neo.tables.rows import Table

FIELD = re.compile(r"translations?(?:[_:]([a-zA-Z-]{2,}))?")  # as a user names it in `columns`

_TRANSLATION = re.compile(
    r"translations?|trans|equivalents?|übersetzung(en)?|traductions?|traducci[oó]n(es)?"
)
_TERM = re.compile(r"terms?|words?|lemmas?|in")
# Alone in a header, these mean something else than Indonesian, Norwegian, Polish and so on.
_NO_LANGUAGES = frozenset("id no pl sg to as or is kw nd ps".split())
_WITH_CODE = re.compile(r"([a-z]{2,3}): ?(.+)")


class Translations:
    def __init__(self, origin: str, table: Table, options: ReadOptions) -> None:
        own = options.language or "en"
        # A column that does not say is in the language of the glosses or, for a foreign dictionary, in English.
        usual = next((code for code in (options.gloss_language, "en") if code and code != own), None)
        self._origin = origin
        self._languages: dict[int, str | None] = {}
        self._chosen = set()
        for at, name in enumerate(table.header):
            is_translation, language = _described(name)
            if at not in table.columns.values() and is_translation and language != own:
                self._languages[at] = language or usual
        for field, at in table.columns.items():
            if named := FIELD.fullmatch(field):
                self._languages[at] = named[1] or _described(table.header[at])[1] or usual
                self._chosen.add(at)

    def of(self, cells: list[str], place: str) -> list[str]:
        found = []
        for at, language in self._languages.items():
            for written in words_in(without_markup(cells[at])):
                code, term = (
                    coded.groups() if (coded := _WITH_CODE.fullmatch(written)) else (language, written)
                )
                if code:
                    found.append(f"{shortest_code(code)}:{term}")
                elif at in self._chosen:
                    raise InputError(
                        f"{self._origin}, {place}: the language of the translation {term[:40]!r} is not known. "
                        "Add its code to the field in `columns`, such as translations_fr=NAME."
                    )
        return list(dict.fromkeys(found))


def _described(header: str) -> tuple[bool, str | None]:
    """Whether a column holds translations, and its language: `English`, `fr`, `translation_fr`, `Term (German)`."""
    words = re.findall(r"[^\W_]+", re.sub(r"\b([a-z]{2})[-_][A-Z]{2}\b", r"\1", header).casefold())
    rest = " ".join(word for word in words if not _TRANSLATION.fullmatch(word) and not _TERM.fullmatch(word))
    says_so = any(map(_TRANSLATION.fullmatch, words))
    if not rest or (rest in _NO_LANGUAGES and (not says_so or rest == "id")):
        return says_so and not rest, None
    language = _languages().get(rest)
    return language is not None, language


@cache
def _languages() -> dict[str, str]:
    """By their codes and their names in English, German, French, Spanish and themselves, from Unicode's data."""
    import icu

    found: dict[str, str] = {}
    codes = {name.partition("_")[0] for name in icu.Locale.getAvailableLocales()}
    for code in sorted({"la", *(code for code in codes if len(code) == 2)}):
        locale = icu.Locale(code)
        names = [locale.getDisplayLanguage(icu.Locale(said_in)) for said_in in (code, "es", "fr", "de", "en")]
        found |= dict.fromkeys([code, *(name.casefold() for name in names)], shortest_code(code))
    return found | {"eng": "en", "deu": "de", "fra": "fr", "spa": "es", "ita": "it", "rus": "ru"}
