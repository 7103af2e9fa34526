"""What one Wikipedia page says: a redirect's target, a disambiguation page's choices, or a lead paragraph."""

import re
from collections.abc import Callable
from typing import Literal

from semalign_neo.readers.mediawiki import wikitext
from semalign_neo.readers.mediawiki.dump import Page, Site
from semalign_neo.records import Sense

_DISAMBIGUATION = """disambiguation|disambig|begriffsklärung|homonymie|desambiguación|desambiguação
    |disambigua|doorverwijspagina|ujednoznacznienie|rozcestník|rozlišovacia[ _]stránka|egyértelműsítő[ _]lap
    |förgrening|flertydig|peker|täsmennyssivu|täpsustus|dezambiguizare|razločitev|razdvojba|argipen|apartigilo
    |anlam[ _]ayrımı|disambiguasi|định[ _]hướng|неоднозначность|значения|значення|пояснение
    |вишезначна[ _]одредница|desambiguació
    |αποσαφήνιση|פירושונים|توضيح|ابهام‌زدایی|曖昧さ回避|消歧义|消歧義|동음이의"""
_DISAMBIGUATION_TITLE = re.compile(rf"\((?:{_DISAMBIGUATION})\)$", re.I | re.X)
_DISAMBIGUATION_TEMPLATE = re.compile(
    rf"""\{{\{{\s*+(?:{_DISAMBIGUATION}|dab|disamb|hndis|geodis|numberdis|disambiguation[ ]cleanup|desambig|dp
    |egyért|gren|aimai|многозначность|(?!italic)[a-z -]{{1,40}}[ ]disambiguation)\s*(?:\||\}}\}})""",
    re.I | re.X,
)
_REDIRECT = re.compile(r"\s*#(?:REDIRECT|WEITERLEITUNG|(?-i:[^\W\da-z]{4,20}))\s*:?\s*\[\[([^\[\]|]+)", re.I)
_PREFIXED_LINK = re.compile(r"\[\[([^\[\]|:\n]{2,40}):([^\[\]|{}\n]+)[|\]]")
_HEADING = re.compile(r"\n==")
_SEE_ALSO = re.compile(r"^(?:=+ *|'*)(?:see also|siehe auch|voir aussi|véase también)", re.I | re.M)
_NOT_PROSE = re.compile(r"\n(?:[*#:;|!=]|----).*")
_SWITCH = re.compile(r"__[^\W\d_a-z][^\W\da-z]{1,40}__")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_HATNOTE = re.compile(r"''(?!')(?:[^']|'(?!'))*''\.?")

# The templates that stand for words of a sentence. Every other one is dropped.
_Words = Callable[[list[str]], str]
_RANGE = {"-", "–", "to", "and", "or", "by", "x", "×"}
_INLINE: dict[str, _Words] = {
    **dict.fromkeys(("lang", "transl", "transliteration", "script", "linktext"), lambda given: given[-1]),
    **dict.fromkeys(
        "nowrap nobr small big em nihongo abbr math mvar sic smallcaps sc val ill vanchor w".split(),
        lambda given: given[0],
    ),
    **dict.fromkeys(("convert", "cvt"), lambda given: " ".join(given[: 4 if _RANGE & {*given[1:2]} else 2])),
    **dict.fromkeys(("frac", "sfrac"), lambda given: "/".join(["1", *given][-2:])),
    **dict.fromkeys(("circa", "c."), lambda given: f"c. {given[0]}"),
    **dict.fromkeys(("birth date", "death date", "start date"), lambda given: "-".join(given[:3])),
    **dict.fromkeys(("birth date and age", "death date and age"), lambda given: "-".join(given[:3])),
    "as of": lambda given: f"As of {given[0]}",
    "chem": "".join,
}
_SIGNS = {
    "ndash": "–",
    "mdash": "—",
    "snd": " – ",
    "spaced ndash": " – ",
    "nbsp": " ",
    "'": "&#39;",
    "'s": "'s",
}

Kind = Literal["article", "redirect", "disambiguation"]


def parse(site: Site, page: Page) -> tuple[Kind, list[str], Sense | None]:
    """Its kind, the titles that it stands for and, if it has a lead, its sense as far as the page tells."""
    if (redirect := _REDIRECT.match(page.text)) or page.redirect is not None:
        written = wikitext.linked_titles(f"[[{redirect[1]}]]" if redirect else page.text, site)
        return "redirect", [page.redirect] if page.redirect else written[:1], None
    text = wikitext.visible(page.text)
    if (
        _DISAMBIGUATION_TITLE.search(page.title)
        or "__DISAMBIG__" in text
        or _DISAMBIGUATION_TEMPLATE.search(text)
    ):
        return "disambiguation", _choices(text, site), None
    heading = _HEADING.search(text)
    gloss, links = _lead(text[: heading.start()] if heading else text, site)
    if heading and not gloss:
        gloss, links = _lead(text, site)
    categories, translations = [], []
    for prefix, name in _PREFIXED_LINK.findall(text):
        if wikitext.namespace(f"{prefix}:", site) == wikitext.CATEGORY:
            categories.append(site.title(wikitext.plain(name)))
        elif wikitext.language_of(f"{prefix}:"):
            translations.append(f"{prefix}:{name.strip()}")
    sense = Sense(page.title, gloss, pos="noun", url=site.url(page.title), place=f"line {page.line}")
    sense.categories = list(filter(None, dict.fromkeys(categories)))
    sense.translations = list(dict.fromkeys(translations))
    sense.relations = [("link", title) for title in links]
    return "article", [], sense if gloss else None


def _inline(inside: str) -> str:
    name = inside[:40].partition("|")[0].strip().lower()
    words = _INLINE.get("lang" if name.startswith("lang-") else name)
    if not words:
        return _SIGNS.get(name, "")
    given = wikitext.template(inside).positional
    return words(given[:1] if name.startswith("lang-") else given) if given else ""


def _running_text(text: str, site: Site) -> str:
    text = _SWITCH.sub("", wikitext.expanded(text, _inline) if "{" in text else text)
    return wikitext.without_pictures(text, site) if "[[" in text else text


def _lead(text: str, site: Site) -> tuple[str, list[str]]:
    for paragraph in _BLANK_LINE.split(_NOT_PROSE.sub("\n", "\n" + _running_text(text, site))):
        gloss = wikitext.plain(paragraph)
        if any(map(str.isalpha, gloss)) and not _HATNOTE.fullmatch(paragraph.strip()):
            return gloss, wikitext.linked_titles(paragraph, site)
    return "", []


def _choices(text: str, site: Site) -> list[str]:
    """The first link of each item, and the primary topic, which is linked in bold above them."""
    lines = _running_text(_SEE_ALSO.split(text, 1)[0], site).splitlines()
    items = [line for line in lines if line.startswith(("*", "#")) or "'''[[" in line]
    return [title for item in items for title in wikitext.linked_titles(item, site)[:1]]
