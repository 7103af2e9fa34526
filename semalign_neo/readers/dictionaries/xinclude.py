"""XInclude between entries, followed within the folder of the document that was given."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urljoin, urlsplit

from semalign_neo.errors import InputError
from semalign_neo.readers.documents import Documents
from semalign_neo.readers.xml import XML_LANG, Element, elements, is_include, language_of, local_name
from semalign_neo.runtime.progress import warn

_DEEPEST = 20  # files inside files


def elements_with_includes(
    documents: Documents, tags: Sequence[str], skipped: Counter[str], *, quiet: bool = False
) -> Iterator[tuple[str, Element]]:
    """As `elements`, each with the name of its file. An XInclude comes too, with the name of the file it brings."""
    included: set[Path] = set()

    def walk(name: str, stream: IO[bytes], chain: list[Path], language: str) -> Iterator[tuple[str, Element]]:
        for element in elements(stream, name, tags, skipped, includes=True):
            if language and not language_of(element):
                element.getroottree().getroot().set(XML_LANG, language)
            if not is_include(element):
                _check_inside(element, name, quiet)
                yield name, element
                continue
            path = _included_file(element, name, chain, included)
            included.add(path)
            yield str(path), element
            for inner_name, inner in replace(documents, paths=[path]).streams(quiet=True):
                yield from walk(inner_name, inner, [*chain, path], language_of(element))

    for name, stream in documents.streams(quiet=quiet):
        yield from walk(name, stream, [Path(name).absolute()], "")


def _included_file(include: Element, name: str, chain: list[Path], included: set[Path]) -> Path:
    href = include.get("href", "")
    try:
        address = urlsplit(urljoin(include.base or "", href))
        path = (chain[-1].parent / unquote(address.path)).resolve()
    except (ValueError, OSError, RuntimeError):
        raise _not_followed(include, name, "it is not the name of a file") from None
    if include.get("xpointer") or include.get("parse", "xml") != "xml":
        raise _not_followed(include, name, "only whole XML files are included")
    if not chain[0].is_file():
        raise _not_followed(include, name, "the file is in an archive, which must be unpacked first")
    if address.scheme or address.netloc or not path.is_relative_to(chain[0].parent.resolve()):
        raise _not_followed(include, name, "it leads out of this file's folder")
    if not path.is_file():
        raise _not_followed(include, name, "there is no such file")
    if path in included or path == chain[0].resolve():
        raise _not_followed(include, name, "that file is included already")
    if len(chain) > _DEEPEST:
        raise _not_followed(include, name, f"files include each other deeper than the limit of {_DEEPEST}")
    return path


def _check_inside(record: Element, name: str, quiet: bool) -> None:
    for include in filter(is_include, record.iter("{*}include")):
        if local_name(record) != "teiHeader":
            raise _not_followed(include, name, "it stands inside an entry")
        if not quiet:  # FreeDict's headers all include a list of its abbreviations
            warn(
                f"{name}, line {include.sourceline}: the header's XInclude of {include.get('href')} is not read."
            )


def _not_followed(include: Element, name: str, cause: str) -> InputError:
    return InputError(
        f"{name}, line {include.sourceline}: the XInclude of {include.get('href')} is not followed, because "
        f"{cause}. Correct it, or join the files first, as xmllint does."
    )
