"""Wikitext as plain text and links. Every step takes linear time, whatever is left unclosed."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from semalign_neo.readers.markup import unescaped
from semalign_neo.readers.mediawiki.dump import Site
from semalign_neo.runtime.source import MAX_NESTING

CATEGORY, FILE = 14, 6
# Every wiki knows the English names. Exports leave out aliases, and excerpts may have another wiki's header.
_NAMESPACES = {
    **dict.fromkeys(("category", "kategorie", "catégorie", "categoría", "categoria"), CATEGORY),
    **dict.fromkeys(("file", "image", "datei", "bild"), FILE),
    **dict.fromkeys(("wp", "wikipedia", "project", "help", "template", "special", "user", "talk"), 4),
}
_SISTERS = {"w", "wikt", "wiktionary", "s", "wikisource", "q", "b", "n", "v", "c", "d", "m", "commons", "doi"}
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")
_MEDIA = re.compile(r"\.(jpe?g|png|svg|gif|tiff?|og[gva]|webm|webp|pdf)\s*$", re.I)

_UNSEEN = "ref|references|gallery|imagemap|timeline|table|score|graph|mapframe|templatestyles|includeonly"
_OPAQUE = re.compile(rf"<!--|<({_UNSEEN}|nowiki|pre|math|syntaxhighlight)(?:\s[^<>]*)?/?>", re.I)
_MARKUP = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}|'<>*#:=_"}
_BRACES = re.compile(r"\{\{|\}\}|^[ :]*\{\||^ *\|\}(?!\})", re.M)
_BRACKETS = re.compile(r"\[\[|\]\](?!\](?!\]))")
_ARGUMENT = re.compile(r"(?:\[\[[^\[\]]*\]\]|[^|])*")
_EXTERNAL = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*)\]")
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)(?:\s[^<>]*)?/?>")
# What a dropped template leaves behind, as in "Oslo ( ; ) is".
_TRACE = re.compile(r"[(),;.\[](?:(?<= [),;.\[])|(?<=[,;]\))|(?<=\()[ ,;:)]|(?<=,),)")
_DEBRIS = [
    (re.compile(r"\((?: ?[,;:])+ ?|\( "), "("),
    (re.compile(r"(?<![,;: ])[,;: ]++\)"), ")"),
    (re.compile(r" \(\)| \[ ?\]"), ""),
    (re.compile(r"(?: ?[,;])+ ?([,;.])(?= |$)| ([,;.])(?= |$)"), r"\1\2"),
]
LINK = re.compile(r"\[\[([^\[\]|\n]*+)(?:\|[^\[\]]*+)?\]\]")


class Template(NamedTuple):
    name: str
    positional: list[str]
    named: dict[str, str]


def visible(text: str) -> str:
    """Without comments, references, galleries and the like, and with literal text made harmless."""
    kept, at, unclosed = [], 0, set()
    while tag := _OPAQUE.search(text, at):
        kept.append(text[at : tag.start()])
        name, at = (tag[1] or "").lower(), tag.end()
        if tag[0].endswith("/>") or name in unclosed:
            continue
        end = re.compile(rf"</{name}\s*>" if name else "-->", re.I).search(text, at)
        if not end:
            unclosed.add(name)
            at = at if name else len(text)
            continue
        inner, at = text[at : end.start()], end.end()
        if name == "nowiki" or (name == "math" and "\\" not in inner):
            kept.append(inner.translate(_MARKUP))
        elif not name and kept[-1].endswith("\n") and text.startswith("\n", at):
            at += 1  # a comment on a line of its own does not end the paragraph
    return "".join(kept) + text[at:]


def expanded(text: str, render: Callable[[str], str]) -> str:
    """Without tables, and with each template replaced by what `render` makes of its inside."""
    stack: list[tuple[str, list[str]]] = [("", [])]
    at = 0
    for mark in _BRACES.finditer(text):
        stack[-1][1].append(text[at : mark.start()])
        at, token, inside = mark.end(), mark[0][-2:], stack[-1][0]
        if token == "{{" or (token == "{|" and inside != "{{"):
            if len(stack) > MAX_NESTING:
                raise RecursionError
            stack.append((token, []))
        elif (inside, token) in (("{{", "}}"), ("{|", "|}")):
            content = "".join(stack.pop()[1])
            stack[-1][1].append(render(content) if token == "}}" else "\n")
    stack[-1][1].append(text[at:])
    # What was left open, as when a template closes a table, is taken to end at its first blank line.
    return "".join(stack[0][1]) + "".join(
        "\n\n" + "".join(rest).partition("\n\n")[2] for _, rest in stack[1:]
    )


def template(inside: str) -> Template:
    parts, at = [], 0
    while at <= len(inside) and (part := _ARGUMENT.match(inside, at)):
        parts.append(part[0])
        at = part.end() + 1
    positional, named = [], {}
    for argument in parts[1:]:
        name, equals, value = argument.partition("=")
        if not equals or "[" in name or "<" in name:
            positional.append(argument.strip())
        elif name.strip().isdecimal():
            positional.append(value.strip())
        else:
            named[name.strip()] = value.strip()
    return Template(parts[0].strip(), positional, named)


def namespace(target: str, site: Site) -> int | None:
    """0 for an article, the number of any other namespace, None for another wiki."""
    prefix, colon, rest = target.lstrip(": ").partition(":")
    name = prefix.strip().replace("_", " ").lower()
    if not colon:
        return 0
    if known := site.namespaces.get(name) or _NAMESPACES.get(name):
        return known
    if _MEDIA.search(rest):
        return FILE
    return None if (name in _SISTERS and rest[:1] != " ") or _LANGUAGE.fullmatch(prefix) else 0


def without_pictures(text: str, site: Site) -> str:
    """Without the links that show nothing in the running text: files with captions, categories, languages."""
    starts: list[int] = []
    cuts: list[tuple[int, int]] = []
    for mark in _BRACKETS.finditer(text):
        if mark[0] == "[[":
            starts.append(mark.start())
        elif starts:
            start = starts.pop()
            target = text[start + 2 : min(mark.start(), start + 300)].partition("|")[0].strip()
            if target.find(":") > 0 and (namespace(target, site) in (FILE, CATEGORY) or language_of(target)):
                while cuts and cuts[-1][0] > start:
                    cuts.pop()
                cuts.append((start, mark.end()))
    edges = [0, *(edge for cut in cuts for edge in cut), len(text)]
    return "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def language_of(target: str) -> str | None:
    """The edition that a link such as `de:Haus` leads to."""
    prefix, colon, _ = target.partition(":")
    return prefix if colon and prefix not in _SISTERS and _LANGUAGE.fullmatch(prefix) else None


def linked_titles(text: str, site: Site) -> list[str]:
    targets = (unquote(unescaped(target)) for target in LINK.findall(text))
    titles = (site.title(target) for target in targets if namespace(target, site) == 0)
    return [title for title in dict.fromkeys(titles) if title]


def plain(text: str) -> str:
    """What a reader sees of text whose templates and pictures are gone."""
    if "[" in text:
        text = LINK.sub(_label, _EXTERNAL.sub(r"\1", text)).replace("[[", "").replace("]]", "")
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag[1].lower() in ("br", "p", "div", "li") else "", text)
    if "''" in text:
        text = re.sub(r"'{5}|'{2,3}(?!')", "", text)
    text = unescaped(text).strip()
    if "  " in text or not text.isprintable():
        text = " ".join(text.split())
    if _TRACE.search(text):
        for debris, replacement in _DEBRIS:
            text = debris.sub(replacement, text)
    return text


def _label(link: re.Match[str]) -> str:
    return link[0][2:-2].partition("|")[2] or link[1].lstrip(":")
