"""Which of an entry's senses a translation or a relation is about: by their numbers, or by a few words."""

import re
from collections.abc import Callable, Sequence
from functools import cache

_NUMBER = r"\d{1,6}(?:\.\d{1,6}){0,5}[a-z]?"
_RANGE = re.compile(rf"({_NUMBER})(?:\s*[–-]\s*({_NUMBER}))?")
_WORD = re.compile(r"\w+")


def sense_finder(numbers: Sequence[str], wordings: Sequence[str]) -> Callable[[str, str], list[int]]:
    """Given each sense's number, and its gloss with its labels: a function from a clue to the places it means."""

    @cache
    def meant(named: str, hint: str) -> list[int]:
        """With no number and no telling hint it is the first: all would be blurred."""
        if ranges := _ranges(named):
            return [place for place, number in enumerate(numbers) if _within(levels(number), ranges)]
        words = _words(hint)
        return [max(range(len(wordings)), key=lambda place: _overlap(words, wordings[place])) if words else 0]

    return meant


def levels(number: str) -> tuple[int, ...]:
    """(1, 2) for `1.2` and (5, 1) for `5a`, so that numbers sort. Empty for what is no number."""
    found = re.search(_NUMBER, number)
    parts = re.findall(r"\d+|[a-z]", found[0]) if found else []
    return tuple(int(part) if part.isdigit() else ord(part) - ord("a") + 1 for part in parts)


def _ranges(numbers: str) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """The first and last of each range. After a dotted number, a plain one continues it: `1.1-3`, `2.1,4`."""
    ranges, section = [], ""
    for written in _RANGE.findall(numbers):
        ends = []
        for number in filter(None, written):
            if "." in number:
                section, _, number = number.rpartition(".")
            ends.append(levels(f"{section}.{number}"))
        ranges.append((ends[0], ends[-1]))
    return ranges


def _within(own: tuple[int, ...], ranges: list[tuple[tuple[int, ...], tuple[int, ...]]]) -> bool:
    """A number stands for its sub-senses too, and a sub-sense for the sense above it."""
    return bool(own) and any(
        first[: len(own)] <= own[: len(first)] and own[: len(last)] <= last[: len(own)]
        for first, last in ranges
    )


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def _overlap(hint: set[str], wording: str) -> float:
    """Long words count most, whatever their ending; of two glosses that tie, the shorter fits better."""
    stems = {word[:5] for word in _words(wording)}
    shared = sum(
        len(word) ** 2 for word in hint if word[:5] in stems and (len(word) > 3 or not word.isascii())
    )
    return shared and shared + 1 / (1 + len(stems))
