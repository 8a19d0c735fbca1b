"""The one error that users are meant to see."""


class Refusal(Exception):
    """Overlift can't go on. The message says what is wrong, where, and how to mend it."""
