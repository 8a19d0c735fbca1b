"""The one error that users are meant to see."""


class Refusal(Exception):
    """Overlift can't go on. The message says what is wrong, where, and how to mend it."""

    def __str__(self) -> str:
        """Messages quote users' text, so whatever a terminal would obey is spelled out, as in \\x1b."""
        return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in super().__str__())
