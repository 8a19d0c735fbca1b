import csv
from functools import cache

import duckdb
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import ndtr, ndtri

from overlift import udfs
from overlift.errors import Refusal
from overlift.stats.boundaries import bounds, design

RULES = [
    ("pocock", None),
    ("obrien_fleming", None),
    ("wang_tsiatis", 0.25),
    ("ld_obf", None),
    ("ld_pocock", None),
    ("kim_demets_power", 2),
    ("hwang_shih_decani", -4),
    ("hwang_shih_decani", 0),
]


def reference(path):
    """Each row of a reference table, with its fractions and our bounds."""
    for row in csv.DictReader(path.read_text().splitlines()):
        fractions = tuple(map(float, row["information_fractions"].split(";")))
        rule = row["family"], float(row["parameter"] or 0), float(row["alpha"]), int(row["sided"])
        yield row, np.array(fractions), remembered_bounds(*rule, fractions)


remembered_bounds = cache(bounds)


def test_classical_tables():
    assert bounds("pocock", None, 0.05, 2, np.arange(1, 6) / 5) == pytest.approx([2.413] * 5, abs=5e-4)
    obrien_fleming = bounds("obrien_fleming", None, 0.05, 2, [0.25, 0.5, 0.75, 1])
    assert obrien_fleming == pytest.approx([4.049, 2.863, 2.337, 2.024], abs=5e-4)


def test_bounds_match_rpact(shared):
    rows = reference(shared / "reference/boundaries.csv")
    errors = [abs(limits[int(row["look"]) - 1] - float(row["z_rpact"])) for row, _, limits in rows]
    assert len(errors) == 2170
    assert np.max(errors) < 1e-4


def test_sample_sizes_match_rpact(shared):
    for row, fractions, limits in reference(shared / "reference/inflation_factors.csv"):
        expected = [float(row[name]) for name in ("inflation_factor", "asn_h0", "asn_h1")]
        assert design(limits, 0.05, 2, fractions, float(row["power"])) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("family", "parameter"), RULES)
def test_one_look_is_the_fixed_test(family, parameter):
    assert bounds(family, parameter, 0.05, 2, [1]) == pytest.approx([1.959964])


@pytest.mark.parametrize("first", [0.001, 0.5, 0.999, 0.99999])
def test_two_looks_match_direct_integration(first):
    early, late = bounds("kim_demets_power", 1, 0.025, 1, [first, 1])
    carry, spread = np.sqrt(first), np.sqrt(1 - first)

    def crosses_late(z):
        return np.exp(-z * z / 2) / np.sqrt(2 * np.pi) * ndtr((carry * z - late) / spread)

    assert ndtr(-early) == pytest.approx(0.025 * first)
    assert quad(crosses_late, early - 12 * spread, early)[0] == pytest.approx(0.025 * (1 - first), rel=1e-4)


@pytest.mark.parametrize(("family", "sided"), [("ld_obf", 2), ("ld_pocock", 2), ("ld_pocock", 1), ("pocock", 2)])
def test_alpha_holds_at_250_unequal_looks(family, sided):
    random, paths = np.random.default_rng(1), 60_000
    gaps = random.exponential(size=250)
    gaps[[20, 100, 101, 249]] = 1e-3, 1e-7, 1e-5, 1e-6
    t = gaps.cumsum() / gaps.cumsum()[-1]
    total, crossed = np.zeros(paths), np.zeros(paths, bool)
    for limit, gap, at in zip(bounds(family, None, 0.05, sided, t), np.diff(t, prepend=0), t, strict=True):
        total += random.normal(0, np.sqrt(gap), paths)
        crossed |= (abs(total) if sided == 2 else total) > limit * np.sqrt(at)
    assert crossed.mean() == pytest.approx(0.05, abs=0.003)


def test_repeated_looks_change_next_to_nothing():
    twice = np.repeat([0.25, 0.5, 0.75, 1], 2) - [1e-9, 0] * 4
    assert bounds("obrien_fleming", None, 0.05, 2, twice)[1::2] == pytest.approx([4.049, 2.863, 2.337, 2.024], abs=2e-3)


def test_bound_is_infinite_where_too_little_alpha_is_spent():
    assert bounds("ld_obf", None, 0.05, 2, [0.001, 0.01, 1]) == pytest.approx([np.inf, np.inf, 1.959964])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(RULES),
    st.floats(1e-6, 0.4),
    st.sampled_from([1, 2]),
    st.lists(st.floats(1e-9, 1), min_size=1, max_size=6, unique=True).map(sorted),
)
def test_no_bound_is_laxer_than_the_fixed_test(rule, alpha, sided, fractions):
    assert np.all(bounds(*rule, alpha, sided, fractions) >= -ndtri(alpha / sided) - 1e-6)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("haybittle", None, 0.05, 2, [1]), "family"),
        (("wang_tsiatis", None, 0.05, 2, [1]), "parameter"),
        (("pocock", None, 5, 2, [1]), "alpha"),
        (("pocock", None, 0.05, 2, [0.5, 0.5, 1]), "fractions"),
        (("ld_obf", None, 0.05, 2, [np.nan]), "fractions"),
    ],
)
def test_bad_designs_are_refused(arguments, cause):
    with pytest.raises(Refusal, match=cause):
        bounds(*arguments)


def test_sql_function():
    connection = duckdb.connect()
    udfs.register(connection)
    rows = connection.sql(
        "select sequential_bounds('pocock', null, 0.05, 2, t) from (values ([0.5, 1]), ([]), (null)) v(t)"
    ).fetchall()
    assert rows == [(pytest.approx([2.178, 2.178], abs=5e-4),), ([],), (None,)]
