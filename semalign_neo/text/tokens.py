"""A gloss as tokens, and which of them carry no content."""

import re
from collections.abc import Iterable
from functools import lru_cache

from semalign_neo.text.words import key

# \w leaves out combining marks, which belong to their word in many scripts.
_TOKEN = re.compile(r"\w[\w\u0300-\u036f\u0900-\u0dff]*(?:['’]\w+)?|[,;:.()\[\]!?\"“”/]")
PUNCTUATION = frozenset(',;:.()[]!?"“”/')

DETERMINERS = frozenset(
    "a an the any some its their his her ones your our my each every another this these those no".split()
)
PREPOSITIONS = frozenset(
    "of in on at by for with from into onto upon through between among against without within "
    "about over under during toward towards across along around via per than as".split()
)
COPULAS = frozenset("is are was were be being been very more most less least too not".split())
SUBJECTS = frozenset(
    "that which who can may must will would could should might shall does do did it they he "
    "she you we".split()
)
_ENGLISH = (
    DETERMINERS
    | PREPOSITIONS
    | COPULAS
    | SUBJECTS
    | frozenset(
        "to and or but nor if so such whose whom what when where while how whether also often "
        "usually especially esp typically etc eg ie hence thus there here then up out off down "
        "one oneself itself themselves himself them him me us i someone somebody something "
        "someones anything has have had having other others used using all both either neither "
        "only just sometimes generally chiefly particularly rather".split()
    )
)
_GERMAN = frozenset(
    "der die das des dem den ein eine einer eines einem einen und oder aber von vom zu zum "
    "zur in im an am auf aus bei mit nach für über unter durch ohne gegen um als wie ist sind "
    "sein wird werden hat haben sich nicht auch man es etwas jemand jemanden jemandem dass "
    "deren dessen meist oft sehr so".split()
)
_STOP_WORDS = {"en": _ENGLISH, "de": _GERMAN}


def tokens(text: str) -> list[str]:
    """Words and punctuation marks, as written."""
    return _TOKEN.findall(text)


def stop_words(language: str | None) -> frozenset[str]:
    """The language's function words, as keys; empty where none are listed."""
    return _STOP_WORDS.get(language or "", frozenset())


token_key = lru_cache(maxsize=200_000)(key)


def looks_english(glosses: Iterable[str]) -> bool:
    """Whether most words are in an English dictionary, or function words are as common as in English."""
    words = [word.lower() for gloss in glosses for word in tokens(gloss[:300]) if word.isalpha()]
    telling = {"the", "of", "and", "that", "which", "with", "or", "from", "by"}
    if sum(word in telling for word in words) >= 0.08 * len(words):
        return True
    import simplemma

    return sum(simplemma.is_known(word, "en") for word in words) >= 0.8 * len(words)
