"""With no column for the experiment, is each file, folder or sheet one, or are they pieces of one?"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from overlift.inputs.doubts import names
from overlift.inputs.doubts.arms import ArmRow
from overlift.inputs.part import Part
from overlift.questions import Option, Question

_PERIOD = (
    r"(19|20)\d\d ?\d\d( ?\d\d)?|(day|week|part|page|batch) \d+"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
)


def tables_as_experiments(rows: list[ArmRow], parts: list[Part]) -> Iterator[Question]:
    """By default each file is an experiment, and those of one name are the same one."""
    arms: dict[str, set[str]] = defaultdict(set)
    files: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if row.file and row.arm:
            arms[row.file].add(row.arm)
            files[row.experiment].add(row.file)
    if len(arms) < 2:
        return
    sheets = {part.table.name for part in parts if part.table.is_one_of_sheets}
    paths = {name: Path(name.rpartition(":")[0] if name in sheets else name).absolute() for name in arms}
    folders = {path.parent for path in paths.values()}
    is_partitioned = any("=" in folder.name for folder in folders)
    one = Option("they are all pieces of one experiment", columns={"experiment": ""})

    def each(place: str) -> Option:
        return Option(f"each {place.rpartition('@')[2]} is an experiment", columns={"experiment": place})

    if all(len(found) == 1 for found in arms.values()) and len(set().union(*arms.values())) > 1:
        # No table is a whole experiment.
        for place, group in (("@file", lambda path: path), ("@folder", lambda path: path.parent)):
            lineups: dict[Path, set[str]] = defaultdict(set)
            for name, path in paths.items():
                lineups[group(path)] |= arms[name]
            if len(lineups) > 1 and all(len(found) > 1 for found in lineups.values()):
                yield Question(
                    f"Each table holds one arm. Is each {place[1:]} an experiment?",
                    [each(place), one][: 1 + is_partitioned],
                )
                return
        if len(files) > 1:
            repeats = len(arms) > len(set().union(*arms.values()))
            options = [one, Option("a column names the experiment", columns={"experiment": "NAME"})]
            yield Question("Each table holds one arm. Are they one experiment?", options[: 1 + repeats])
        return
    if sheets == arms.keys():
        place, labels = "@sheet", [name.rpartition(":")[2] for name in arms]
        place = "@file+@sheet" if len(set(paths.values())) > 1 else place
    elif not is_partitioned and any(len({paths[name].parent for name in found}) > 1 for found in files.values()):
        place, labels = "@folder", [folder.name for folder in folders]
        place = "@folder+@file" if len(folders) < len(paths) else place
    else:
        place, labels = "@file", list(files)
    have_one_lineup = len({frozenset(found) for found in arms.values()}) == 1
    are_periods = len(labels) > 1 and all(names.has(label, _PERIOD) for label in labels)
    are_periods = are_periods and len({re.sub(_PERIOD, "", names.words(label)) for label in labels}) == 1
    shown = ", ".join(sorted(labels)[:3])
    if have_one_lineup and are_periods:
        yield Question(
            f"{shown} have the same arms, and are named like periods. Are they one experiment?", [one, each(place)]
        )
    elif place != "@file":
        is_plain = not have_one_lineup or not parts[0].layout.has_unit_rows or place.endswith("@sheet")
        yield Question(
            f"{shown} have the same arms. Are they separate experiments?", [each(place), one][: 2 - is_plain]
        )
