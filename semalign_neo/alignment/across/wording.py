"""The words of a term's lemmas and gloss, in any language."""

import re
from collections.abc import Container
from functools import cache

from semalign_neo.text.glosses import content_words
from semalign_neo.text.spelling import spelled, without_aids
from semalign_neo.text.tokens import stop_words
from semalign_neo.text.words import dictionary_form, is_word, key

WORD_BREAK = r"[^\pL\pN\pM]+"  # in Arrow's dialect
_SHORTEST_PART, _LONGEST_WORD = 4, 50
_COMPOUNDING = frozenset("da de et fi hu is lb nb nl nn sv".split())
_CAPITALISING_NOUNS = frozenset(("de", "lb"))
_LONGEST_FUNCTION_WORD = 4  # the public lists also hold longer words that tell, such as "government"


@cache
def function_words(language: str) -> frozenset[str]:
    import stopwordsiso

    listed = map(key, stopwordsiso.stopwords(language))
    return stop_words(language) or frozenset(word for word in listed if len(word) <= _LONGEST_FUNCTION_WORD)


def telling_words(text: str, language: str) -> list[str]:
    """Its content words in their dictionary forms, each once."""
    words = content_words(plain_word(re.sub("['’]", " ", text), language), language)
    words = [word for word in words if word not in function_words(language)]
    written = []
    for word in words:
        noun = _as_noun(word, language)
        written.append(noun if noun != word and re.search(rf"\b{re.escape(noun)}\b", text) else word)
    return list(dict.fromkeys(base_word(word, language) for word in written))


def as_written(plain: str, language: str) -> str:
    """With the capitals of its nouns, without which LaBSE does not know them. Most rare words are nouns."""

    def with_capital(match: re.Match[str]) -> str:
        word, noun = match[0], _as_noun(match[0], language)
        is_right = noun == word or (is_word(word, language) and dictionary_form(word, language) == word)
        return word if is_right else noun

    return re.sub(r"\S+", with_capital, plain)


def _as_noun(word: str, language: str) -> str:
    """In German, "Druck" is a noun, and "druck" a form of a verb."""
    return word.capitalize() if language in _CAPITALISING_NOUNS else word


def plain_word(form: str, language: str) -> str:
    """In small letters, and without marks of stress or length."""
    word = spelled(form, language)
    return word if word.isascii() else without_aids(word, language)


def base_word(word: str, language: str) -> str:
    base = dictionary_form(word, language)
    # The lemmatizer's German is from before 1996, and word lists have "Fluss" for its "Fluß".
    return plain_word(base.replace("ß", "ss") if "ss" in word and "ß" not in word else base, language)


def split_compound(word: str, language: str) -> list[str]:
    """The two words that it is made of, as evenly as it can be cut, or none. An "s" may join them."""
    cuts = range(_SHORTEST_PART - 1, min(len(word), _LONGEST_WORD) - _SHORTEST_PART + 1)
    for cut in sorted(cuts if language in _COMPOUNDING else (), key=lambda cut: abs(2 * cut - len(word))):
        for start in (word[:cut], word[:cut].removesuffix("s")):
            if is_word(start, language) and is_word(word[cut:], language):
                return [base_word(_as_noun(start, language), language), word[cut:]]
    return []


def known_ends(word: str, known: Container[str]) -> list[str]:
    """The longest known word that it starts with, and the longest that it ends with."""
    cuts = range(_SHORTEST_PART, min(len(word) - 1, _LONGEST_WORD))
    starts = [word[:cut] for cut in cuts if word[:cut] in known]
    ends = [word[-cut:] for cut in cuts if word[-cut:] in known]
    return starts[-1:] + ends[-1:]


def short_clauses(gloss: str) -> list[str]:
    """The parts of a bilingual dictionary's gloss that may be translations: "dog, hound (animal)" has two."""
    parts = re.split(r"[;,:.]", re.sub(r"\([^()]*\)", "", gloss))
    return [part.strip() for part in parts[:6] if 0 < len(part.split()) <= 4]
