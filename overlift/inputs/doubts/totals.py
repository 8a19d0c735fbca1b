"""Do per-arm rows repeat, overlap or sum each other?"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby
from typing import NamedTuple

from overlift.errors import Refusal
from overlift.inputs import queries
from overlift.inputs.changes import Changes, Note
from overlift.inputs.doubts import names, pooled
from overlift.inputs.doubts.sample import Cells, as_sample
from overlift.inputs.part import Part
from overlift.inputs.roles import tidy
from overlift.questions import Option, Question
from overlift.settings import Settings


class Segment(NamedTuple):
    """A row of sql/reading/evidence/sums.sql."""

    experiment: str
    name: str
    is_sum: bool
    units: list[int]  # In each arm.
    total: float


def rows_told_apart(run: queries.Run, parts: list[Part], settings: Settings) -> Iterator[Question]:
    """Two rows about one arm are a repeat or a conflict, unless a column with no role says how they differ."""
    if not (found := run("evidence/repeating_files")):
        return
    part = next((each for each in parts if each.table.name == found[0][0]), parts[-1])
    roles = part.layout.columns
    positions = part.spare + [roles[role] for role in ("started", "kind", "headline") if role in roles]
    rows = run("evidence/repeated_rows", part=part, file=found[0][0], positions=positions)
    cells = [row[0] for row in rows]
    labels = [each for each in as_sample(part, positions, [row[3:] for row in rows]).values() if each.are_labels]
    telling = _fewest_telling(cells, sorted(labels, key=lambda each: (each.are_numbers, len(each.counts))))
    are_equal, have_equal_units = (len({(row[0], row[at]) for row in rows}) == len(set(cells)) for at in (1, 2))
    look_like_units = (
        len(rows) >= 10 * len(set(cells)) and max(row[2] or 0 for row in rows) < 1000 and "time" not in roles
    )
    options = []
    if look_like_units and "units" not in settings.columns and not are_equal:
        ids = {"unit": telling[0].name} if telling and 2 * len(telling[0].counts) > len(rows) else {}
        options.append(Option("each row is one unit, not a total", columns={"units": ""} | ids))
    if not telling:
        if options:
            options.append(Option("another column tells them apart", columns={"segment": "NAME"}))
            yield Question("Each arm has many rows with different numbers. What are they?", options)
        return
    for column in telling:
        blanks = [cell for cell, value in zip(cells, column.values, strict=True) if not value]
        if len(set(blanks)) < len(blanks) and len(telling) == 1 and not are_equal:
            raise Refusal(
                f"In {part.table.name}, {column.name} tells an arm's rows apart, but it is empty in some. "
                "If an empty cell stands for the one above it, fill it in."
            )
    shown = " and ".join(each.name for each in telling)

    def giving(role: str, columns: list[Cells]) -> dict[str, str]:
        present = [part.header.names[roles[role]]] if role in roles else []
        return {role: "+".join(present + [each.name for each in columns])} if columns else {}

    dates = [each for each in telling if each.are_dates and each.position in part.spare and "time" not in roles][:1]
    rest = [each for each in telling if each not in dates]
    timed = giving("time", dates)
    if len(rest) == 1 and "segment" not in roles and any(names.has(value, "top ?line") for value in rest[0].counts):
        yield Question(
            f"{shown} marks the topline.", [Option("it is a dimension", columns=timed | giving("segment", rest))]
        )
        return
    meanings = {"segment": "a separate group of units within one experiment", "experiment": "an experiment"}
    if len(rest) == 1 and pooled.are_keys(rest[0]):
        meanings = dict(reversed(meanings.items()))
    if "metric" not in roles and len(part.layout.measures) == 1:
        meanings = (
            {"metric": "a metric"} | meanings
            if have_equal_units and not are_equal
            else meanings | {"metric": "a metric"}
        )
    if rest and "time" not in roles and not dates and rest[0].wholes and max(rest[0].wholes) < 1000:
        options.append(
            Option(f"{rest[0].name} counts days", columns=giving("time", rest[:1]) | giving("segment", rest[1:]))
        )
    if not rest:
        options.append(Option(f"{shown} is the time of each row", columns=timed))
        rest, timed = dates, {}
    for role, meaning in meanings.items():
        sure = {"disjoint_segments": True} if role == "segment" and are_equal else {}
        each_is = f"each {' and '.join(each.name for each in rest)} is {meaning}"
        options.append(Option(each_is, columns=timed | giving(role, rest), **sure))
    if len(rest) == 2:
        for first, second in (rest, rest[::-1]):
            both = timed | giving("experiment", [first]) | giving("segment", [second])
            options.append(
                Option(f"each {first.name} is an experiment, and {second.name} divides its units", columns=both)
            )
    if are_equal:
        spare = [each.name for each in labels if len(set(zip(cells, each.values, strict=True))) > len(set(cells))]
        options.append(Option("the rows are copies, to be counted once", ignore_columns=spare))
    asking = "tell them apart. What are they?" if telling[1:] else "tells them apart. What is it?"
    yield Question(f"Several rows are about one arm, and only {shown} {asking}", options)


def leave_out_blank_times(run: queries.Run, changes: Changes) -> None:
    _leave_out(run, [], "empty row", "A time with no numbers is left out.", changes)


def overlapping_segments(run: queries.Run, settings: Settings, changes: Changes) -> Iterator[Question]:
    """Leaves out a total whose parts add up to it, and otherwise its parts. Asks about segments that share units."""
    segments = [
        Segment(experiment, name or "", *rest)
        for experiment, name, *rest in run("evidence/sums", label="segment", left_out=[])
    ]
    ignored = set(map(tidy, settings.ignore_segments))
    if unknown := ignored - {each.name for each in segments}:
        raise Refusal(f"ignore_segments names {min(unknown)!r}, but the input has no such segment.")
    dropped: dict[tuple[str, str], list[Segment]] = defaultdict(list)
    lineups: dict[tuple[str, ...], list[Segment]] = {}
    for _, group in groupby(segments, key=lambda each: each.experiment):
        found = list(group)
        for each in (each for each in found if each.name in ignored):
            dropped["ignored segment", f"The segment {each.name!r} is left out, as ignore_segments asks."].append(each)
        found = [each for each in found if each.name not in ignored]
        wholes = [each for each in found if each.is_sum or names.is_whole(each.name)]
        if not wholes or not found[1:]:
            lineups.setdefault(tuple(each.name for each in found), found)
        elif (whole := max(wholes, key=lambda each: sum(each.units))).is_sum:
            why = f"The segment {whole.name!r} is left out, because it is the sum of the other segments."
            dropped["total of the segments", why].append(whole)
        else:
            why = f"The segments do not add up to their total, {whole.name!r}, so the total is used alone."
            dropped["part of a total", why] += [each for each in found if each is not whole]
    for (reason, detail), found in dropped.items():
        if found:
            _leave_out(run, [(each.experiment, each.name) for each in found], reason, detail, changes)
    for lineup, found in [] if settings.disjoint_segments else list(lineups.items())[:5]:
        if groups := _whole_groups(found):
            options = [
                Option(
                    f"each unit is in {'exactly one of ' if group[1:] else ''}{', '.join(group)}",
                    ignore_segments=[name for name in lineup if name not in group],
                )
                for group in groups[:4]
            ]
            options.append(Option("no unit is in two segments", disjoint_segments=True))
            yield Question(
                f"In {found[0].experiment}, the segments seem to count the same units twice. Do they?", options
            )
            return


def _whole_groups(segments: list[Segment]) -> list[list[str]]:
    """Groups of segments that each seem to hold every unit: they have exactly a half, or a third, of each arm's sum."""
    if len(families := names.families([each.name for each in segments])) > 1:
        return families
    if len({len(each.units) for each in segments}) != 1 or len(segments) > 40:
        return []
    units = [sum(arm) for arm in zip(*(each.units for each in segments), strict=True)]
    total = sum(each.total for each in segments)
    found = []
    for size in range(1, min(len(segments) - 1, 6 if len(segments) <= 12 else 3) + 1):
        for group in combinations(segments, size):
            first = sum(each.units[0] for each in group)
            if first < 100 or units[0] % first or (ways := units[0] // first) > 6:
                continue
            own = [sum(arm) for arm in zip(*(each.units for each in group), strict=True)]
            # Round numbers are equal by design, so then the outcomes must agree too.
            agrees = len(segments) > 3 and abs(ways * sum(each.total for each in group) - total) <= 2e-3 * abs(total)
            if ways > 1 and [ways * count for count in own] == units and (agrees or any(count % 50 for count in own)):
                found.append((ways, [each.name for each in group]))
    return [group for ways, group in found if ways == min(found)[0]]


def _fewest_telling(cells: list[int], labels: list[Cells]) -> list[Cells]:
    """The fewest columns that tell as many rows apart as all of them do. Numbers count only if words won't do."""

    def told(columns: tuple[Cells, ...] | list[Cells]) -> int:
        return len(set(zip(cells, *(each.values for each in columns), strict=True)))

    # A count with no role differs on nearly every row, whereas a label recurs in each arm.
    labels = [each for each in labels if told([each]) > told([])]
    recurring = [each for each in labels if not each.are_numbers or 2 * len(each.counts) <= len(cells)]
    labels = (recurring or [each for each in labels if len(cells) >= 20 * told([])])[:8]
    groups = (group for size in range(1, 5) for group in combinations(labels, size))
    return list(next((group for group in groups if told(group) == told(labels)), ()))


def _leave_out(run: queries.Run, segments: list[tuple[str, str]], reason: str, detail: str, changes: Changes) -> None:
    counts: Counter[str] = Counter()
    for experiment, rows in run("leave_out", segments=segments):
        counts[experiment] += rows
    changes.notes += [Note(experiment, reason, rows, detail) for experiment, rows in counts.items()]
