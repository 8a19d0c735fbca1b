"""Finds formulas that were never calculated. The workbook's reader shows them as empty cells, or as zeros."""

import re
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

# A cell's attributes, and the value that is stored after its formula.
_FORMULA = re.compile(rb"<c ([^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?")
_BOOK = "xl/workbook.xml"


def uncalculated(path: Path, sheet: str) -> str | None:
    """The first such cell of an .xlsx file's sheet, such as C2."""
    if not is_zipfile(path):
        return None
    with ZipFile(path) as archive:
        if _BOOK not in archive.namelist():
            return None
        book = archive.read(_BOOK)
        cells = archive.read(_member(archive, sheet))
    formulas = _FORMULA.findall(cells) if b"</f>" in cells else []
    # Some programs store 0 for every formula, and ask the spreadsheet to calculate them on opening.
    are_placeholders = b'fullCalcOnLoad="1"' in book and all(value == b"0" for _, value in formulas)
    for attributes, value in formulas:
        if are_placeholders or not (value or b't="str"' in attributes):
            return "".join(re.findall(r'\br="(\w+)"', attributes.decode())) or "?"
    return None


def _member(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read(_BOOK)).iterfind(".//{*}sheet")
    attributes = next(each.attrib for each in sheets if each.get("name") == sheet)
    link = next(value for name, value in attributes.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"
