"""Does every row count, and is each cell the number that it seems to be?"""

import re
from collections import ChainMap
from collections.abc import Iterator

from overlift.inputs.doubts import names
from overlift.inputs.doubts.directions import each_way
from overlift.inputs.doubts.evidence import Evidence
from overlift.inputs.doubts.metrics import no_metric, of_each, setting
from overlift.inputs.doubts.sample import Cells
from overlift.inputs.doubts.values import sampled
from overlift.questions import Option, Question
from overlift.settings import Metric

MOST_VALUES = 12
TELLING_CODES = 3
_UNWANTED = r"(is )?(bots?|crawler|internal|employee|staff|qa|test (user|account)|staging|invalid|duplicate|excluded)"
_PAID_BACK = r"refund\w*|return\w*|charge ?back|credit|revers\w+|dispute|gutschrift|erstattung|reembolso"
_DONE = r"conver\w+|purchased|bought|subscribed|upgraded|activated|paid|won|booked|renewed"
_DONE += "|retained|clicked|opened|signed up"
_UNDONE = r"churn\w*|cancel\w*|unsubscribed|bounced"
_STATUS = r"status|state|stage|estado|situa[cç][aã]o|statut|stato|etapa|ergebnis|r[ée]sulta(t|do)|статус|ステータス"
_CURRENCY = re.compile(r"[A-Za-z]{3}|[$€£¥]")
_NO_DATE = re.compile(r"9999|2999|1900-01-01|1970-01-01|000[01]-")
_CODE_FOR_NONE = re.compile(r"(-1|-9+|9{2,})(\.0+)?")


def unwanted_rows(evidence: Evidence) -> Iterator[Question]:
    """An export may flag its bots and staff, and leave it to the reader to drop them."""
    for column in evidence.spare:
        if marks := _unwanted(column):
            options = [
                Option("they are to be left out", ignore_rows={column.name: marks}),
                Option("they count like any other", ignore_columns=[column.name]),
            ]
            yield Question(f"In some rows, {column.name} is {' or '.join(marks)}. Do those rows count?", options)


def outcomes_in_words(evidence: Evidence) -> Iterator[Question]:
    """The outcome may be a word such as `purchased`, or a date that only some units have."""
    layout, settings = evidence.part.layout, evidence.settings
    if settings.metrics or settings.only_metrics or not all(each.is_guess for each in layout.measures):
        return
    measured = [each.name or "" for each in layout.measures]
    if not evidence.is_open("metric") or any(
        names.has(name, rf"{_DONE}|{_UNDONE}|purchases?|orders?") for name in measured
    ):
        return
    found = {each.name: list(_as_outcomes(evidence, each)) for each in evidence.spare}
    if columns := [name for name, options in found.items() if options]:
        options = [option for name in columns for option in found[name]][:MOST_VALUES]
        others = [each for each in evidence.spare if not found[each.name] and _may_be_outcome(evidence, each)]
        others = [each for each in others if names.has(each.name, _STATUS) or not names.describes_units(each.name)]
        options += [option for each in others for option in _each_value(each)][:MOST_VALUES]
        dated = [
            found[each.name][0].settings["metrics"] for each in evidence.spare if each.are_dates and found[each.name]
        ]
        if dated[1:]:
            options.append(Option("each of those dates marks an outcome", metrics=dict(ChainMap(*dated))))
        if "unit" in layout.columns:
            labels = [each.name for each in evidence.spare if found[each.name] and not each.are_dates]
            options += [Option(f"{name} names each row's event", columns={"metric": name}) for name in labels[:2]]
        options.append(
            Option("none of these is an outcome, so only columns of numbers are metrics", columns={"metric": ""})
        )
        yield Question(f"Does the column {' or '.join(columns[:4])} say which units had the outcome?", options)


def voided_amounts(evidence: Evidence, metrics: dict[str, Metric]) -> Iterator[Question]:
    """An order that was cancelled keeps its total, and a refund may be written as a positive amount."""
    for column in (each for each in evidence.spare if len(each.counts) <= MOST_VALUES):
        void = sorted(filter(names.is_void, column.counts))
        if 0 < len(void) < len(column.counts) and (amounts := _money(evidence, metrics, column, void)):
            options = [
                of_each("they are to be left out", metrics, amounts, unless={column.name: void}),
                Option("they count like any other", ignore_columns=[column.name]),
            ]
            if back := [value for value in void if names.has(value, _PAID_BACK)]:
                rest = {column.name: [value for value in void if value not in back]}
                meaning = f"{' and '.join(back)} rows are money paid back, to be subtracted"
                options.insert(1, of_each(meaning, metrics, amounts, minus={column.name: back}, unless=rest))
            text = f"Some rows have {amounts[0]} although their {column.name} is {' or '.join(void)}."
            yield Question(f"{text} Do those amounts count?", options)


def mixed_currencies(evidence: Evidence, metrics: dict[str, Metric]) -> Iterator[Question]:
    for column in evidence.spare:
        if not (names.has(column.name, "currency|ccy|w[äa]hrung|devise|moneda|moeda|valuta|通貨") and column.counts):
            continue
        used = [value for value, _ in column.counts.most_common() if _money(evidence, metrics, column, [value])]
        amounts = [name for name in _money(evidence, metrics, column, used) if not names.has(name, "usd|eur|gbp")]
        if len({value.lower() for value in used}) > 1 and amounts and all(map(_CURRENCY.fullmatch, used)):
            options = [
                Option("they have all been converted to one currency", ignore_columns=[column.name]),
                *(
                    of_each(f"only those in {each} are to count", metrics, amounts, where={column.name: [each]})
                    for each in used[:3]
                ),
            ]
            text = f"{column.name} holds {', '.join(used[:6])}. Can the amounts in {amounts[0]} be added up?"
            yield Question(f"{text} To count all of them, convert them to one currency first.", options)


def codes_for_none(evidence: Evidence, metrics: dict[str, Metric]) -> Iterator[Question]:
    """Surveys and logs write -1 or 999 where they have no value."""
    for name, cells in sampled(evidence, metrics).items():
        if cells.name in metrics[name].unless or not (code := _code_for_none(cells) or _zero_for_none(cells)):
            continue
        options = [
            setting("it marks a missing value", metrics, name, unless={cells.name: [code]}, empty="skip"),
            *[setting("it means 0", metrics, name, unless={cells.name: [code]}, empty="zero")] * bool(float(code)),
            setting("it is a real value", metrics, name, unless={cells.name: []}),
        ]
        yield Question(f"{cells.name} is {code} in some rows, and lies apart from its other values. Why?", options)


def numbered_answers(evidence: Evidence, metrics: dict[str, Metric]) -> Iterator[Question]:
    """Forms and statistics packages write yes and no as 1 and 2."""
    for name, cells in sampled(evidence, metrics).items():
        is_coded = cells.values[30:] and set(cells.wholes) == {1, 2} and not names.is_count(cells.name)
        if is_coded and not (metrics[name].unless or metrics[name].where):
            options = [
                *(
                    setting(f"{code} means yes", metrics, name, column="", combine="max", where={cells.name: [code]})
                    for code in "12"
                ),
                setting("they are amounts", metrics, name, unless={cells.name: []}),
                *no_metric(name, metrics, evidence.part),
            ]
            yield Question(f"{cells.name} holds only 1 and 2. What do they mean?", options)


def _unwanted(column: Cells) -> list[str]:
    """The values that mark a minority of the rows as no real units."""
    if len(column.counts) > MOST_VALUES:
        return []
    if column.are_flags:
        is_inverse = bool(re.fullmatch(r"(is )?(valid|human|real user)", names.words(column.name)))
        marks = column.flagged(not is_inverse) if is_inverse or names.marks_unwanted(column.name) else []
    else:
        is_kind = names.has(column.name, "type|kind|class|env|environment|status|flag|role")
        marks = sorted(value for value in column.counts if is_kind and re.fullmatch(_UNWANTED, names.words(value)))
    return marks if 2 * sum(column.counts[mark] for mark in marks) < len(column.values) else []


def _as_outcomes(evidence: Evidence, column: Cells) -> Iterator[Option]:
    """Where no column of numbers has a known name, any that varies within the arms may be the outcome."""
    is_alone = not any(names.is_known(each.name or "") for each in evidence.part.layout.measures)
    is_named = names.has(column.name, rf"{_DONE}|{_UNDONE}")
    if column.are_dates:
        nones = [""] * (None in column.values) + sorted(filter(_NO_DATE.match, column.counts))
        if nones and (is_named or is_alone):
            name = re.sub(r" (at|on|date|time|timestamp|ts)$", "", names.words(column.name)).replace(" ", "_")
            yield from _counting(f"{column.name} marks the outcome", name, unless={column.name: nones})
    elif _may_be_outcome(evidence, column):
        has_word = any(map(_is_done, column.counts))
        is_status = names.has(column.name, _STATUS) and not names.has(column.name, "order|payment")
        is_foreign = not names.is_english_arm(evidence.part.header.names[evidence.part.layout.columns["arm"]])
        is_binary = len(set(column.values)) == 2 and not names.describes_units(column.name)
        if (
            is_named
            or names.has(column.name, "outcome|result")
            or (is_status and (has_word or is_foreign or is_alone))
            or (is_alone and (is_binary or has_word))
        ):
            yield from _each_value(column, column.name if is_named and is_binary else None)


def _may_be_outcome(evidence: Evidence, column: Cells) -> bool:
    varies = len(set(zip(evidence.arms, column.values, strict=True))) > len(set(evidence.arms))
    return varies and 0 < len(column.counts) <= MOST_VALUES and not (column.are_numbers or column.are_dates)


def _each_value(column: Cells, name: str | None = None) -> Iterator[Option]:
    for value in sorted(column.counts, key=lambda value: (not _is_done(value), column.counts[value], value))[:6]:
        yield from _counting(
            f"the outcome is that {column.name} is {value}", name or value, where={column.name: [value]}
        )


def _counting(meaning: str, name: str, **condition: dict[str, list[str]]) -> list[Option]:
    return each_way(meaning, name, metrics={name: {"column": "", "combine": "max", **condition}})


def _is_done(value: str) -> bool:
    return bool(re.fullmatch(rf"{_DONE}|((?!not )\w+ )?({_UNDONE})", names.words(value)))


def _money(evidence: Evidence, metrics: dict[str, Metric], column: Cells, values: list[str]) -> list[str]:
    """The amounts that are above 0 on some row with one of the values."""
    return [
        name
        for name, cells in sampled(evidence, metrics).items()
        if names.is_money(cells.name)
        and any(
            label in values and re.match("[^-\u2212(]*[1-9]", cell or "")
            for label, cell in zip(column.values, cells.values, strict=True)
        )
    ]


def _code_for_none(cells: Cells) -> str | None:
    codes = [cell for cell, count in cells.counts.items() if count >= TELLING_CODES and _CODE_FOR_NONE.fullmatch(cell)]
    if not (codes and cells.all_match(re.compile(r"-?\d+(\.\d+)?"))):
        return None
    for code in codes:
        others = [float(cell) for cell in cells.counts if cell != code]
        if others[2:] and min(others) >= 0 and not 0 < float(code) < 5 * max(others):
            return code
    return None


def _zero_for_none(cells: Cells) -> str | None:
    """No wait is 0, and nor is a score from 1 to 5. On other scales, 0 is seldom much commoner than 1."""
    if not (names.is_measurement(cells.name) and cells.all_match(re.compile(r"\d+(\.\d+)?"))):
        return None
    zero, *others = sorted(cells.counts, key=float)
    if float(zero) or cells.counts[zero] < TELLING_CODES or not others[2:]:
        return None
    return zero if float(others[-1]) == 5 or cells.counts[zero] > 10 + 3 * cells.counts[others[0]] else None
