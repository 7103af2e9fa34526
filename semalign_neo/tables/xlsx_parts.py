"""The XML inside a workbook's archive, found by the names under which the reading library finds it."""

import posixpath
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """The name in the archive of each sheet."""
    parts = _parts(archive)
    targets = {
        link.get("Id"): posixpath.join("/xl", link.get("Target").removeprefix("xl/")).lower()[1:]
        for link in elements(archive, "xl/_rels/workbook.xml.rels", "{*}Relationship")
    }
    return {
        sheet.get("name"): parts.get(targets.get(link, ""), "")
        for sheet in elements(archive, "xl/workbook.xml", "{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id")
    }


def list_object_parts(archive: ZipFile, sheet_part: str) -> list[str]:
    """Those of the sheet's ranges that were formatted as a table, which Excel calls list objects."""
    folder, name = posixpath.split(sheet_part.replace("\\", "/").lower())
    targets = [
        posixpath.normpath(posixpath.join("/", folder, link.get("Target"))).lower()[1:]
        for link in elements(archive, f"{folder}/_rels/{name}.rels", "{*}Relationship")
        if link.get("Type").endswith("/table")
    ]
    return [part for name, part in _parts(archive).items() if name in targets]


def shared_strings(archive: ZipFile) -> Iterator[str]:
    return ("".join(item.itertext()) for item in elements(archive, "xl/sharedstrings.xml", "{*}si"))


def elements(archive: ZipFile, part: str, tag: str) -> Iterator[Any]:
    """Each is emptied when the next is asked for. A part that is absent has none."""
    if name := _parts(archive).get(part):
        for _, element in etree.iterparse(
            archive.open(name), tag=tag, resolve_entities=False, huge_tree=True
        ):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def _parts(archive: ZipFile) -> dict[str, str]:
    return {name.replace("\\", "/").lower(): name for name in archive.namelist()}
