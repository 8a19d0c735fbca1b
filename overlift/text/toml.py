"""Values and keys as TOML writes them."""

import re
from collections.abc import Iterator
from typing import Any


def key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else value(name)


def value(given: Any) -> str:
    """Always one line, with nothing in it that a terminal would obey."""
    match given:
        case bool():
            return str(given).lower()
        case str():
            escaped = given.replace("\\", "\\\\").replace('"', '\\"')
            return '"' + "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in escaped) + '"'
        case list():
            return f"[{', '.join(map(value, given))}]"
        case dict():
            return "{" + ", ".join(f"{key(name)} = {value(each)}" for name, each in given.items()) + "}"
        case _:
            return str(given)


def leaves(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value of nested tables under its dotted key. An empty table is a value."""
    for name, each in table.items():
        if isinstance(each, dict) and each:
            yield from leaves(each, f"{prefix}{key(name)}.")
        else:
            yield prefix + key(name), each
