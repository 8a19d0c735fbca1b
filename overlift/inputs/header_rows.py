"""Finds the header among a table's first rows. It may lie under a title, and be two rows deep."""

import re
from collections.abc import Callable
from itertools import zip_longest

MOST_TITLE_ROWS = 50
IsHeader = Callable[[list[str]], int]
_NUMBER = re.compile(r"[\W\d]*\d[\W\d]*")


def find_header(rows: list[list[str]], is_header: IsHeader) -> int | None:
    """The row that scores highest; of equals, the first."""
    scores = [0 if _is_data(rows, at) else is_header(row) for at, row in enumerate(rows)]
    return scores.index(max(scores)) if any(scores) else None


def _is_data(rows: list[list[str]], at: int) -> bool:
    """A row of data can hold a column's usual name, such as `treatment`, under a header that holds none."""
    row = rows[at]
    if 2 * _numbers(row) >= _filled(row):
        return True
    if not any(not _numbers(above) and len(set(above) - {""}) >= _filled(row) for above in rows[:at]):
        return False
    alike = sum(other != row and any(a == b != "" for a, b in zip(row, other, strict=False)) for other in rows)
    return bool(_numbers(row)) or alike > 1


def looks_like_header(row: list[str]) -> int:
    """For a table with no name that is known: the fullest row of words."""
    return 0 if _filled(row) < 2 else 1 if _numbers(row) else _filled(row)


def whole_header(rows: list[list[str]], at: int, is_header: IsHeader) -> tuple[int, list[str]]:
    """The header's last row and its names. The row below or above is part of it if that makes it a better header."""
    header, above, below = rows[at], rows[at - 1] if at else [], rows[at + 1] if rows[at + 1 :] else []
    named = [name for name in header if name]
    # Merged cells leave gaps, under which the same names come again.
    spanned = [cell for name, cell in zip(header, below, strict=False) if cell and not name]
    if any(below.count(cell) > 1 for cell in spanned) and (names := _join(header, below)):
        return at + 1, names
    pairs = []
    # A row of data would have a value of its own under the first name.
    if any(cell in ("", name) for name, cell in zip(header, below, strict=False) if [name] == named[:1]):
        pairs.append((at + 1, _join(header, below)))
    # A title would start at the left, name no arm, and tell no repeated names apart.
    if above and (not above[0] or is_header(above) or len(set(named)) < len(named)):
        pairs.append((at, _join(above, header)))
    for last, names in pairs:
        if not names:
            continue
        score, before = is_header(names), is_header(header)
        if score > before or ((score or not before) and _unnamed(names) < _unnamed(header)):
            return last, names
    return at, header


def _join(upper: list[str], lower: list[str]) -> list[str] | None:
    """An upper name spans the lower ones up to the next, and tells repeats apart: "revenue mean", "orders mean"."""
    if any(_NUMBER.fullmatch(cell) for cell in upper + lower) or not any(upper[1:]):
        return None
    names, groups = [], [""]
    for above, _ in zip_longest(upper, lower):
        groups.append(above or groups[-1])
    repeating = {group for group, name in zip(groups[1:], lower, strict=False) if name and lower.count(name) > 1}
    for above, group, name in zip_longest(upper, groups[1:], lower, fillvalue=""):
        names.append(f"{group} {name}".strip() if name not in ("", group) and group in repeating else name or above)
    return names


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _numbers(row: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in row)


def _unnamed(header: list[str]) -> int:
    """The count of columns with no name of their own."""
    return len(header) - len(set(header) - {""})
