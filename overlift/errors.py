"""The one error that users are meant to see."""

from collections.abc import Iterator
from contextlib import contextmanager


class Refusal(Exception):
    """Overlift can't go on. The message says what is wrong, where, and how to mend it."""

    def __str__(self) -> str:
        """Messages quote users' text, so whatever a terminal would obey is spelled out, as in \\x1b."""
        return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in super().__str__())


@contextmanager
def refusing_damage(file: object = "The history's results.duckdb") -> Iterator[None]:
    """DuckDB finds a damaged block only on reading it, which any query may do. Its error has no class of its own."""
    try:
        yield
    except Exception as error:
        is_explained = isinstance(error, Refusal) and "\n" not in str(error)
        if is_explained or "Corrupt database file" not in str(error):
            raise
        raise Refusal(f"{file} is damaged. Move it away, and build the report again.") from error
