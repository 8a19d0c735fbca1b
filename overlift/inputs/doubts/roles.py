"""Which column plays a role that no name fills?"""

from collections.abc import Iterator
from pathlib import Path

from overlift.inputs.doubts import names
from overlift.inputs.doubts.directions import each_way
from overlift.inputs.doubts.sample import Cells, Sample
from overlift.inputs.files import File
from overlift.inputs.roles import Unplaced, is_amount, is_outcome
from overlift.inputs.table import Table
from overlift.questions import Option, Question

MOST_OPTIONS = 12
_WORDINGS = "headline|subject line"


def unplaced_role(missing: Unplaced, sample: Sample, table: Table, files: list[File]) -> Iterator[Question]:
    columns = list(sample.values())
    counts = sorted(
        (each for each in columns if each.wholes and not each.are_dates), key=lambda each: -sum(each.wholes)
    )
    counts.sort(key=lambda each: not is_outcome(each.name))
    as_units = [Option(f"{each.name} counts the units", columns={"units": each.name}) for each in counts]
    match missing.role:
        case "arm":
            places = {place: found for place, found in _places(table, files).items() if found}
            arms = [each for each in columns if _could_be_arms(each)]
            named = {each.name: list(each.counts) for each in arms} | places
            told = [name for name, found in named.items() if names.names_a_control(found)]
            likeliest = sorted(named, key=lambda name: (name not in told, *_unlike_arms(name, named[name])))
            options = [Option(_holds(name, named[name]), columns={"arm": name}) for name in likeliest]
            if len(told) == 1:
                yield Question(f"{told[0]} names a control.", options[:1])
                return
        case "units":
            # The choices come in the order of their names, which puts people before their sessions.
            by_position = {cells.position: each for each, cells in zip(as_units, counts, strict=True)}
            options = [by_position[at] for at in missing.choices if at in by_position] or as_units
        case "conversions":
            units = sample[missing.choices[0]]
            within = [
                each.name for each in counts if each is not units and not _numbers_rows(each) and each.lie_within(units)
            ]
            options = _outcomes(sorted(within, key=names.lead_order))
            people = [each.name for each in columns if names.identifies_people(each.name) and len(each.counts) > 50]
            if people:
                each_one = [Option(f"each {name} is one unit", columns={"unit": name}) for name in people]
                totals = options or [
                    Option("it is a total, and a column counts its outcome", columns={"conversions": "NAME"})
                ]
                text = f"{units.name} is named like a count of units, and {people[0]} like an id. What is each row?"
                yield Question(text, [*each_one, *totals[:MOST_OPTIONS]])
                return
        case "unit":
            ids = [each for each in columns if each.are_labels and not each.are_dates]
            ids.sort(key=lambda each: (len(each.counts) == len(each.values), -len(each.counts)))
            ids = [each for each in ids if len(each.counts) > 20] or ids[:2]
            options = [Option(f"{each.name} is a unit's id", columns={"unit": each.name}) for each in ids[:4]]
            options += as_units
        case _:
            events = [each for each in columns if 1 < len(each.counts) <= 50 and not each.are_dates]
            options = [
                Option(f"{each.name} names each row's event or outcome", columns={"metric": each.name})
                for each in events
            ]
    if options:
        # One candidate is still only a candidate.
        other = Option("it is another column", columns={missing.role: "NAME"})
        yield Question(str(missing), [*options[:MOST_OPTIONS], other])


def _outcomes(counts: list[str]) -> list[Option]:
    options = []
    for name in counts:
        options += each_way(f"{name} counts the units with the outcome", name, columns={"conversions": name})
    if (every := [name for name in counts if not is_amount(name)])[1:]:
        options.insert(min(len(options), MOST_OPTIONS - 1), Option("each of these is a metric", only_metrics=every))
    return options


def _numbers_rows(column: Cells) -> bool:
    """Whether it runs 1, 2, 3 and so on, as days or weeks do."""
    numbers = set(column.wholes)
    return len(set(column.counts.values())) == 1 and 3 < len(numbers) == max(numbers) - min(numbers) + 1


def _could_be_arms(column: Cells) -> bool:
    is_code = bool(column.wholes) and max(column.wholes) <= 20
    is_text = not column.are_numbers and not column.are_dates
    is_wording = is_text and names.has(column.name, _WORDINGS)  # Each experiment has its own.
    return is_wording or ((is_code or is_text) and 1 < len(column.counts) <= max(20, len(column.values) // 20))


def _unlike_arms(name: str, values: list[str]) -> tuple[bool | int, ...]:
    """Sorts last the columns that are named as traits, times or ids, and those with numbers or many values."""
    is_trait = names.describes_units(name) or names.has(name, "id|size|week|day|month|year|market|store|location")
    treatments = r"promo\w*|offer|campaign|design|layout|creative|treat\w*|varia\w*|cell|arm"
    is_treatment = (
        (names.has(name, treatments) and not names.has(name, r"\w+ed"))
        or (names.has(name, r"gr(ou|u|o)p+[aeo]?|cohort|ab") and not is_trait)
        or names.has(name, f"hold ?out|control|{_WORDINGS}")
        or names.words(name) == "segment"
    )
    is_other = is_trait or names.is_outcome_word(name)
    are_codes = all(map(str.isdigit, values))
    return is_other and not is_treatment, not is_treatment, are_codes, not names.usual_controls(values), len(values) > 6


def _places(table: Table, files: list[File]) -> dict[str, list[str]]:
    """The names of the sheets, files and folders, where there are several."""
    stems = sorted({file.path.name.partition(".")[0] for file in files})
    folders = sorted({Path(file.path).absolute().parent.name for file in files})
    return {
        "@sheet": [table.sheet] if table.sheet and table.is_one_of_sheets else [],
        "@file": stems if stems[1:] else [],
        "@folder": folders if folders[1:] else [],
    }


def _holds(name: str, values: list[str]) -> str:
    what = f"each {name[1:]} is an arm" if name.startswith("@") else f"{name} names the arm"
    return f"{what} (such as {', '.join(each[:30] for each in values[:3])})"
