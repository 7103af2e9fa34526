"""HTML that was left in a cell, a term or a literal."""

import html
import re
from itertools import count

_INLINE = "a|abbr|b|big|cite|code|em|font|i|mark|s|small|span|strong|sub|sup|u"
_BLOCKS = "blockquote|br|dd|div|dl|dt|h[1-6]|hr|li|ol|p|table|tbody|td|tr|ul"
_TAG = re.compile(rf"</?(?:({_BLOCKS})|{_INLINE}|img)(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>", re.IGNORECASE)
# A lone <b> may be what a definition is about, and `a<b` is no tag at all.
_SURELY_MARKUP = re.compile(
    rf"</(?:{_INLINE}|{_BLOCKS})>|\S<br ?/?>|<br ?/?>\S|<br ?/>|<img\s+src=", re.IGNORECASE
)
_LIST_TAG = re.compile(r"<(/?[ou]l|li)\b[^<>]*>", re.IGNORECASE)
_RAISED_DIGITS = re.compile(r"<sup>(\d+)</sup>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")


def without_markup(text: str) -> str:
    """HTML as text: a block is a line, and an ordered list keeps its numbers. Other angle brackets stay."""
    if "<" in text and _SURELY_MARKUP.search(text):
        text = _RAISED_DIGITS.sub(
            lambda tag: tag[1].translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")), text
        )
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", _with_list_numbers(text)).strip() or text
    return unescaped(text)


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _with_list_numbers(markup: str) -> str:
    lists: list[str] = []
    numbers = count(1)

    def numbered(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        if name == "li":
            return f"\n{next(numbers)}. " if lists == ["ol"] and markup.lower().count("<li") > 1 else "\n"
        lists[:] = lists[:-1] if name.startswith("/") else [*lists, name]
        return "\n"

    return _LIST_TAG.sub(numbered, markup)


def shown_text(text: str) -> str:
    """On one line, for a format that escapes its own ampersands."""
    return " ".join((without_markup(text) if "<" in text else text).split())
