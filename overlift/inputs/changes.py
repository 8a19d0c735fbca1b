"""What reading does to the rows once they are typed, and the notes that account for it."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Note(NamedTuple):
    """A row of `exclusions`."""

    experiment: str | None
    reason: str
    row_count: int
    detail: str


@dataclass
class Changes:
    # By experiment and arm, the arm's new name. None leaves its rows out.
    arms: dict[tuple[str, str], str | None] = field(default_factory=dict)
    # An experiment, the day on which one of its runs starts (None for the first), and that run's name.
    runs: list[tuple[str, int | None, str]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)

    def run_of(self, experiment: str, day: float | None) -> str:
        started = (run for name, start, run in self.runs if name == experiment and (start or -1e9) <= (day or 0))
        return [experiment, *started][-1]
