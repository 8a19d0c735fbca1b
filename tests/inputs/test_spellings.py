"""Files as people save them give the clean file's rows, or a message that names the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from overlift.errors import Refusal

CLEAN = "experiment,arm,started,units,mean,sd\ne,control,2024-01-15,12000,1234.5,3\ne,bé,2024-01-15,1100,0.5,2\n"
SEMICOLONS = CLEAN.replace(",", ";")
COUNTS = "experiment,arm,units,conversions\n"


def read(staged):
    rows = staged.connection.table("summary_rows").order("arm")
    return rows.select("experiment, arm, cast(date_of(started) as varchar), units, mean, variance").fetchall()


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 1),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "empty rows": CLEAN.replace("\n", "\n\n  \n,,,,,\n"),
    "title": 'Results, "final\nExported: today\n\n' + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "usual names": CLEAN.replace("experiment,arm,started,units", "Test Name,VARIANT,startDate,Visitors"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "thousands commas": CLEAN.replace("12000", '"12,000"').replace("1234.5", '"$1,234.50"'),
    "decimal commas": SEMICOLONS.replace(".", ",").replace("12000", "12.000").replace("1234", "1.234"),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("1234,5", "1\u202f234,5 €"),
    "floats for counts": CLEAN.replace("12000", "1.2e4").replace("1100", "1100.0"),
    "percent": CLEAN.replace("0.5", "50%"),
} | {
    date: CLEAN.replace("2024-01-15", date)
    for date in [
        *("15/01/2024", "1/15/24", "15.01.2024", "2024/01/15", "15-Jan-24", '"January 15, 2024"', "45306"),
        *("20240115", "1705312800", "2024-01-14T23:30:00-05:00", "1/15/2024 9:30 PM"),
    ]
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_form_reads_like_the_clean_file(stage, form):
    assert read(stage(SAVED[form])) == [
        ("e", "bé", "2024-01-15", 1100, 0.5, 4),
        ("e", "control", "2024-01-15", 12000, 1234.5, 9),
    ]


def test_settings_settle_what_the_file_cannot(stage):
    text = "arm;started;units;mean;sd\né;01/02/2024;10;1.234;2\n".encode("cp1252")
    staged = stage(text, encoding="cp1252", decimal_mark=",", date_format="%d/%m/%Y")
    assert read(staged) == [("export", "é", "2024-02-01", 10, 1234, 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            COUNTS + "e,a,100,5\n\n \ne,b,100,150\n",
            r"export.csv, row 5, column conversions: '150' is more than",
        ),
        ("Title\n" + COUNTS + "e,a,-1,0\n", "row 3, column units: '-1' is not a count"),
        (COUNTS + "e,a,10.5,1\n", "'10.5' is not a count"),
        (COUNTS + "e,a,2e12,1\n", "past the limit of 1,000,000,000,000"),
        (COUNTS + "e,a,10,#DIV/0!\n", "'#DIV/0!' is not a number"),
        (COUNTS + "e,a,10,\n", "column conversions: an empty cell"),
        (COUNTS + "e,,10,1\n", "column arm: an empty cell"),
        (COUNTS + "e,a,10,1\ne,Total,10,1\n", "In e, 'Total' marks a row of totals"),
        (COUNTS + "e,a,1,000,1\n", "row 2: .* does not have the header's 4 fields"),
        ('arm,units,conversions,note\na,9,1,"oops\nb,9,1,x\nc,9,1,y\n', "before 'oops' is never closed"),
        (CLEAN.replace("1234.5", "inf"), "'inf' is past the limit"),
        (CLEAN.replace(",3\n", ",-3\n"), "column sd: '-3' is negative"),
        (CLEAN.replace("2024-01-15", "soon"), "'soon' is not a date"),
        (CLEAN.replace("2024-01-15", "01/02/2024"), "row 2, column started: '01/02/2024' .* date_format"),
        ("arm;units;mean;sd\na;10;1,234;2\n", "row 2, column mean: '1,234' .* decimal_mark"),
        ("arm;units;mean;sd\na;10;1.234;2\n", "'1.234' .* decimal_mark"),
        ("arm;units;mean;sd\na;10;1.5;2.5\nb;10;1,5;2\n", "row 3, column mean: '1,5' is not a number"),
        ("arm,units,total,total_squares\na,10,100,5\n", "too small to be the sum of squares"),
        (COUNTS, "has no rows of data"),
        (COUNTS + "e,a,10," + "1" * 3_000_000 + "\n", "a row of over 1,048,576 bytes"),
        ("colour,units,conversions\nred,10,1\n", "--column arm=NAME. Its columns are: colour, units"),
        ("arm,users,sessions,orders\na,10,20,1\n", "Say which counts the units"),
        ("arm,headcount,mean,sd\na,10,2,1\n", "--column units=NAME"),
        ("arm,units,rate\na,10,0.1\n", "counts units but has no outcome"),
        ("arm,units,conversions,conversions\na,10,1,2\n", "2 columns named 'conversions'"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_bad_file_is_refused_with_its_cause(stage, text, message):
    with pytest.raises(Refusal, match=message):
        stage(text)


@given(
    cents=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=20),
    marks=st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ",")]),
)
def test_amounts_read_alike_in_every_locale(stage, cents, marks):
    spell = str.maketrans({",": marks[0], ".": marks[1]})
    lines = [f"a;{f'{amount / 100:,.2f}'.translate(spell)}\n" for amount in cents]
    values = stage("arm;revenue\n" + "".join(lines)).connection.table("unit_rows").select("value_0").fetchall()
    assert values == [(amount / 100,) for amount in cents]
