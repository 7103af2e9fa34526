"""The words that a headword stands for, as dictionaries write them: `bow²`, `ax(e)`, `die Boje, -n`, `quay|wharf`."""

import re
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

from semalign_neo.text.inflections import base_forms
from semalign_neo.text.spelling import skeleton, spelled
from semalign_neo.text.words import dictionary_form

MOST_OPTIONAL = 3  # brackets in one headword that are each tried with and without
MOST_TERMS = 20  # in one headword

_PLAIN_BRACKETS = str.maketrans("[{【〔〖〈《⟨「『]}】〕〗〉》⟩」』", "(" * 10 + ")" * 10)
_BRACKETS = re.compile(r"\(([^()]*)\)")
_SYLLABLE = r"[\u3040-\u9fff\uac00-\ud7af]"  # of Chinese, Japanese or Korean: one may be a whole word
_RAISED_NUMBER = re.compile(
    rf"^[¹²³⁴-⁹]+(?=\w\w)|(?:(?<=[^\W\d]{{2}})|(?<={_SYLLABLE}))[¹²³⁴-⁹][⁰¹²³⁴-⁹]?(?!\w)|[①-⑳]"
)
_PARTICLE = re.compile(r"\+([的地])$")  # optional, as the Chinese Open Wordnet marks it
_KANA_THEN_KANJI = re.compile(r"[\u3040-\u30ff‐-]+ ?【(.+)】")
_WORD_CLASS = r"(?:[mfnvмж]|ср|nt|[ns]\.?[mf]|v[it]|pl|sg|adj|adv)\b\.?"
_OBJECT = re.compile(r"\b(?:sb|sth|s\.o|etw|jd[mn]?|jmd[mn]?|qn|qqn|qch|qqch)\b\.? ?")
# No second term, but an ending (Lehrer/in, niño/a) or the rest of a symbol (km/h, AC/DC).
_AFTER_SLASH = re.compile(r"(?<=\w{3})(?:/-?[A-Za-z]{1,2}|[/*:]-?in(?:nen)?)$")
_SYMBOL = re.compile(r"[A-Za-z]{1,2}/[A-Za-z]{1,2}")
# These may as well belong to the term: "Henry V", "type 2", "vitamin f". Not so the number in "B12" or "CO2".
_NUMBER_OR_CLASS = re.compile(
    rf"^(?:[1-9]|[IV]{{1,3}})\. ?(?=[^\W\d])|^[1-9](?=[a-z]{{3}})|(?<={_SYLLABLE})\d\d?$"
    rf"|(?:[ _#.][1-9]|(?:(?<=[^\W\dA-Z]{{2}})|(?<=[A-Z]{{4}}))[1-9]| [IV]{{1,3}}| <[^<>]*>"
    rf"| (?:{_WORD_CLASS} ?){{1,3}})\.?$"
)
_BETWEEN_TERMS = r"[;/|\n、،؛・]|,(?!\d)|(?<!\d),"
_ENDING = re.compile(r"(?:^|\s)[-–~¨\u0308]\S*$")
_OR = {
    **{"en": "or", "de": "oder", "fr": "ou", "pt": "ou", "es": "o", "it": "o", "ca": "o", "nl": "of"},
    **{"sv": "eller", "da": "eller", "nb": "eller", "no": "eller", "ru": "или", "bg": "или", "el": "ή"},
    **{"tr": "veya", "pl": "lub", "cs": "nebo", "et": "või", "fi": "tai", "hu": "vagy", "la": "vel"},
}
# With the particles of infinitives and reflexives.
_ARTICLES = {
    "en": "the|an?|to",
    "de": "der|die|das|eine?|sich",
    "nl": "de|het|['’]t|een|zich",
    "fr": "les?|la|une?|se|[ls]['’]",
    "es": "el|las?|los|una?",
    "it": "il|lo|la|i|gli|le|un[oa]?|(?:l|un)['’]",
    "pt": "[oa]s?|uma?",
    "ca": "els?|la|les|l['’]",
    "sv": "en|ett|att",
    "da": "en|et|at",
    **dict.fromkeys(("no", "nb", "nn"), "ei?n|ei|ei?t|å"),
    "el": "ο|η|το|οι|τα",
    "grc": "ὁ|ἡ|τό|τὸ",
    "hu": "az?",
    "ro": "a",
}
# British on the left, American on the right. A wrong guess names no word, so it finds no candidate.
_SPELLINGS = [
    (r"(?<=\w\w)our", r"(?<=\w\w)or(?=s?\b|ed\b|ing\b|ite|able|ful|less|hood|y\b)", "our", "or"),
    (r"(?<=\w\w[iy])s(?=e|ing|ation|able)", r"(?<=\w\w[iy])z(?=e|ing|ation|able)", "s", "z"),
    (r"(?<=\w\w[tb])re(?=s?\b)", r"(?<=\w\w[tb])er(?=s?\b)", "re", "er"),
    (r"(?<=\w\w\wen)ce(?=s?\b)", r"(?<=\w\w\wen)se(?=s?\b)", "ce", "se"),
    (r"(?<=\w\w)ogue(?=s?\b)", r"(?<=\w\w\w)og(?=s?\b)", "ogue", "og"),
    (r"(?<=\w\w\w[ea])ll(?=ed|ing|er|or)", r"(?<=\w\w\we)l(?=ed|ing|er|or)", "ll", "l"),
    (r"[ao]e(?=\w{3})", r"\be(?=strog|soph|dema)", "oe", "e"),
    (r"(?<=gram)me(?=s?\b)", r"(?<=gram)(?=s?\b)", "me", ""),
    (r"(?<=sul)ph", r"(?<=sul)f", "ph", "f"),
    (r"(?<=m)oul(?=[dt])", r"(?<=m)ol(?=[dt])", "oul", "ol"),
]
_TYPED_FOR = {"de": (r"([aou])e", "\\1\u0308"), "fr": (r"^e", "é")}  # Bruecke, Ecole
# In these languages a hyphen at a headword's edge marks an affix. Others, such as Swahili, list whole words so.
_MARK_AFFIXES = frozenset("bg ca cs da de el en es et fi fr hu it nb nl nn no pl pt ro ru sv tr".split())
_SUFFIX, _PREFIX = re.compile(r"[-‐‑][^\W\d]"), re.compile(r"[^\W\d][-‐‑]$")
_PLURALS = [("ves$", "f"), ("ves$", "fe"), ("ses$", "sis")]


class Spelling(NamedTuple):
    """One way to read a headword."""

    word: str  # in small letters, without spaces
    capitals: bool = False  # as it was written
    part: bool = False  # only a part of the headword, for when the whole is no known word
    loose: bool = False  # a guess: a singular, another country's spelling, another order


def spellings(form: str, language: str | None, *, untidy: bool, guessing: bool) -> list[Spelling]:
    """Each once, the surest first.

    An `untidy` headword may hold articles, endings and several terms. `guessing` adds singulars and other spellings.
    """
    wholes = [form] if form.isalpha() else _unbracketed(form)
    terms = [(whole, False, False) for whole in wholes]
    if untidy and not form.isalpha():
        terms += [term for whole in wholes for term in _terms_in(whole, language)]
    found = [(_with_affix_marks(term, language), term.isupper(), part, loose) for term, part, loose in terms]
    if guessing:
        found += [
            (guess, capitals, part, True)
            for words, capitals, part, _ in found
            for guess in _guesses(words, language)
        ]
    surest: dict[str, Spelling] = {}
    for words, capitals, part, loose in sorted(found, key=lambda spelling: spelling[2:]):
        if (word := words.replace(" ", "")) and word not in surest:
            surest[word] = Spelling(word, capitals, part, loose)
    return list(surest.values()) or [Spelling(form)]


def match_keys(form: str, language: str | None = None, *, untidy: bool = False) -> set[str]:
    """Two lemmas can be the same word only if these sets meet."""
    return {skeleton(spelling.word) for spelling in spellings(form, language, untidy=untidy, guessing=untidy)}


def plain_terms(form: str, language: str | None) -> list[str]:
    """The terms in an untidy headword, each with its spaces, but without articles, endings or notes."""
    bare = _unbracketed(form)[:2][-1]
    return [term for term, _, loose in _terms_in(bare, language) if not loose] or [form]


def _with_affix_marks(term: str, language: str | None) -> str:
    """As `spelled` gives it, but `-ship` is not `ship`."""
    words = spelled(term, language)
    if term.isalpha() or language not in _MARK_AFFIXES:
        return words
    return "-" * bool(_SUFFIX.match(term)) + words + "-" * bool(_PREFIX.search(term))


def _unbracketed(form: str) -> list[str]:
    """The form as it is, without its homograph number and notes, and with each choice of its optional letters."""
    text = form if form.isascii() else normalize("NFKC", _RAISED_NUMBER.sub("", form).replace("´", "'"))
    # Every second piece stood in brackets.
    pieces = _BRACKETS.split(_PARTICLE.sub(r"(\1)", text).translate(_PLAIN_BRACKETS))
    if len(pieces) == 1:
        return [form] if text == form else [form, text]
    choices = [[piece] if at % 2 == 0 else [""] for at, piece in enumerate(pieces)]
    for at in range(1, len(pieces), 2)[:MOST_OPTIONAL]:
        within_word = pieces[at - 1][-1:].isalpha() or pieces[at + 1][:1].isalpha()
        if within_word and pieces[at].strip("-").isalpha():
            choices[at].append(pieces[at])
    bare, *fuller = ("".join(choice).strip() for choice in product(*choices))
    abbreviations = [inner for inner in pieces[1::2] if _abbreviates(inner, bare)]
    in_kanji = written[1].split("・") if (written := _KANA_THEN_KANJI.fullmatch(text)) else []
    return [form, *filter(None, [bare, *fuller, *abbreviations, *in_kanji])]


def _abbreviates(one: str, other: str) -> bool:
    """Whether one is the other's abbreviation, as in "central processing unit (CPU)" or the reverse."""
    short, long = sorted((one, other), key=len)
    letters = [letter for letter in short.lower() if letter.isalnum()]
    rest = iter(long.lower())
    return sum(map(str.isupper, short)) > 1 and all(letter in rest for letter in letters)


def _terms_in(headword: str, language: str | None) -> list[tuple[str, bool, bool]]:
    """Each term without its article and endings, and whether it is a `part` and `loose`."""
    headword = headword.strip(' .:;*†•?!¿¡"“”«»„')
    if (
        "(" in headword
    ):  # `_unbracketed` gives it without; at the start, it may be an optional word: "(sea) anchor"
        return [(re.sub("[()]", "", headword), False, True)] if headword.startswith("(") else []
    if _SYMBOL.fullmatch(headword):
        return []
    if (shorter := _OBJECT.sub("", _AFTER_SLASH.sub("", headword))) != headword:
        return [(term, True, loose) for term, _, loose in _terms_in(shorter, language)]
    articles = _ARTICLES.get(language or "", "(?!)")
    conjunction = rf"| (?i:{_OR[language]}) " if language in _OR else ""
    pieces = re.split(_BETWEEN_TERMS + conjunction, headword)[:MOST_TERMS]
    terms = []
    for at, piece in enumerate(map(str.strip, pieces)):
        is_grammar = re.fullmatch(rf"(?i:{articles})|(?:{_WORD_CLASS} ?)+", piece)
        if is_grammar and (at or re.fullmatch(articles, piece)):
            continue
        term = re.sub(rf"^(?i:{articles})(?:\s+|(?<=['’]))", "", _ENDING.sub("", piece)).strip()
        if term:
            terms.append(term)
    several = len(terms) > 1
    found = [(term, several, False) for term in terms if not several or len(term) > 1 or not term.islower()]
    found += [(_NUMBER_OR_CLASS.sub("", term), True, False) for term, _, _ in found]
    head, comma, tail = headword.partition(", ")
    if comma and several:
        found.append((f"{tail} {head}", False, True))  # "acid, sulphuric"
    if several:
        found.append((re.sub("[|・]", "", headword), False, True))  # these may part syllables or words
    return found


def _guesses(term: str, language: str | None) -> list[str]:
    guesses = _singulars(term, language)
    if language == "en":
        guesses |= {variant for singular in {term, *guesses} for variant in _respelled(singular)}
    if language in _TYPED_FOR:
        typed, meant = _TYPED_FOR[language]
        guesses.add(normalize("NFC", re.sub(typed, meant, term)))
    if re.fullmatch(r"(?:[^\W\d]\.)+[^\W\d]\.?", term):
        guesses.add(term.replace(".", ""))
    return sorted(guesses)


def _singulars(term: str, language: str | None) -> set[str]:
    words = term.split(" ")
    if language != "en":
        return {" ".join([*words[:-1], spelled(dictionary_form(words[-1], language), language)])}
    head = words.index("of") - 1 if "of" in words[1:] and words[0] != "of" else len(words) - 1
    bases = base_forms(words[head], "noun")
    bases += [re.sub(plural, singular, words[head]) for plural, singular in _PLURALS]
    if words[head].endswith(("a", "ae", "i", "en", "ce", "eet", "eeth", "eese", "es")):
        bases.append(dictionary_form(words[head], language).lower())
    return {" ".join([*words[:head], base, *words[head + 1 :]]) for base in bases}


def _respelled(term: str) -> set[str]:
    return {
        variant
        for british, american, in_britain, in_america in _SPELLINGS
        for variant in (re.sub(british, in_america, term), re.sub(american, in_britain, term))
    }
