import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from statsmodels.stats.proportion import (
    power_proportions_2indep,
    proportion_confint,
    samplesize_proportions_2indep_onetail,
)

Z = stats.norm.ppf(0.975)


def value(sql, expression, *arguments):
    return sql.execute(f"select {expression}", arguments).fetchall()[0][0]


@given(st.floats(-37, 37))
def test_normal_cdf(sql, z):
    assert value(sql, "normal_cdf($1)", z) == pytest.approx(stats.norm.cdf(z), rel=1e-12, abs=0)


@given(st.floats(1e-200, 1 - 1e-9))
def test_normal_quantile(sql, p):
    assert value(sql, "normal_quantile($1)", p) == pytest.approx(stats.norm.ppf(p), abs=1e-9)


@pytest.mark.parametrize(
    "expression",
    [
        "normal_cdf(null)",
        "normal_quantile(0)",
        "safe_divide(0.0, 0)",
        "gap_error(100, 0.0, null, 100, 0.0, null)",
        "t_95(0)",
        "detectable_lift(0.95, null, 10, 10, 1.96, 0.8, 1)",
        "detectable_lift(0.0, null, 10, 10, 1.96, 0.8, 1)",
        "detectable_lift(null, null, 10, 10, 1.96, 0.8, 1)",
        "units_needed(0.6, null, 1.0, 1, 1.96, 0.8)",
    ],
)
def test_what_is_undefined_is_null(sql, expression):
    assert value(sql, expression) is None


@pytest.mark.parametrize("freedom", [5, 9, 30, 5000])
def test_t_95(sql, freedom):
    assert value(sql, "t_95($1)", freedom) == pytest.approx(stats.t.ppf(0.975, freedom), abs=1e-3)


@given(st.integers(0, 50), st.integers(50, 10**9))
def test_wilson_limits(sql, hits, units):
    limits = value(sql, "[wilson_limit($1, $2, -$3), wilson_limit($1, $2, $3)]", hits / units, units, Z)
    assert limits == pytest.approx(proportion_confint(hits, units, method="wilson"), abs=1e-12)


def test_clustered_error_is_the_sandwich_estimate(sql):
    random = np.random.default_rng(3)
    data = pd.DataFrame({"test": random.integers(0, 15, 400)})
    data["y"] = random.normal(size=15)[data.test] + random.normal(size=400)
    fitted = sm.OLS(data.y, np.ones(400)).fit(cov_type="cluster", cov_kwds={"groups": data.test})
    totals = sql.from_df(data).aggregate("sum(y) as y, count(*) as n", "test")
    assert totals.aggregate("clustered_error(y, n)").fetchall()[0][0] == pytest.approx(fitted.bse.iloc[0])


def test_pooled_moments_are_those_of_the_units(sql):
    random = np.random.default_rng(4)
    data = pd.DataFrame({"cell": np.r_[9, random.integers(0, 5, 99)], "x": random.normal(size=100)})
    data["y"] = data.x + data.cell + random.normal(size=100)
    cells = sql.from_df(data).aggregate("count(*) n, avg(x) mx, avg(y) my, covar_samp(x, y) c", "cell")
    pooled = cells.aggregate("pooled_mean(n, my), pooled_covariance(n, mx, my, c)").fetchall()[0]
    assert pooled == pytest.approx((data.y.mean(), data.x.cov(data.y)))


@given(st.floats(0.001, 0.4), st.floats(0.01, 1), st.integers(500, 10**7), st.sampled_from([1, 0.25]))
def test_power_of_two_rates(sql, rate, lift, units, ratio):
    expected = power_proportions_2indep(rate * lift, rate, units * ratio, ratio=1 / ratio).power
    assert value(sql, "power_at($1, null, $2, $3, $4, $5)", rate, lift, units, units * ratio, Z) == pytest.approx(
        expected
    )


@given(st.floats(0.001, 0.4), st.integers(20_000, 10**12), st.sampled_from([1, -1]))
def test_a_test_at_its_detectable_lift_has_exactly_the_wanted_power(sql, rate, units, direction):
    lift = value(sql, "detectable_lift($1, null, $2, $2, $3, 0.8, $4)", rate, units, Z, direction)
    assert power_proportions_2indep(direction * rate * lift, rate, units).power == pytest.approx(0.8, abs=1e-8)


@given(st.floats(1e-3, 0.999), st.integers(30, 10**9), st.floats(-3, 3), st.sampled_from([1, -1]))
def test_the_detectable_lift_is_found_however_lopsided_the_test(sql, rate, units, log_ratio, direction):
    design = rate, units, max(units * 10**log_ratio, 30), Z, direction
    lift = value(sql, "detectable_lift($1, null, $2, $3, $4, 0.8, $5)", *design)
    most = 1 / rate - 1 if direction > 0 else 1
    z = value(sql, "power_z($1, null, $1 * (1 + $5 * $6), $2, $3, $4, $5)", *design, lift or most)
    power = value(sql, "power_at($1, null, $5 * $6, $2, $3, $4)", *design, lift or most)
    assert power == pytest.approx(0.8, abs=1e-4) if lift else z < stats.norm.ppf(0.8)


@given(st.integers(1, 3000), st.floats(0, 3))
def test_the_chi_square_tail(sql, freedom, times):
    expected = stats.chi2.sf(freedom * times, freedom)
    assert value(sql, "chi_square_tail($1, $2)", freedom * times, freedom) == pytest.approx(
        expected, rel=1e-9, abs=1e-290
    )


def test_power_of_two_means(sql):
    lift = value(sql, "detectable_lift(-20, 900, 1000, 1000, $1, 0.9, 1)", Z)
    assert sm.stats.NormalIndPower().power(20 * lift / 30, 1000, 0.05) == pytest.approx(0.9, abs=1e-8)


def test_units_needed(sql):
    expected = samplesize_proportions_2indep_onetail(0.0025, 0.05, 0.8)
    assert value(sql, "units_needed(0.05, null, 0.05, 1, $1, 0.8)", Z) == pytest.approx(expected)


def test_the_msprt_stops_where_the_mixture_likelihood_ratio_is_one_over_alpha(sql):
    gap = 0.004 * value(sql, "msprt_bound(0.004, 0.01, 0.05)")
    mixture, _ = integrate.quad(lambda d: stats.norm.pdf(gap, d, 0.004) * stats.norm.pdf(d, 0, 0.01), -0.1, 0.1)
    assert mixture / stats.norm.pdf(gap, 0, 0.004) == pytest.approx(20)


def test_a_standing_keeps_the_order_of_gains_and_breaks_ties_evenly(sql):
    picks = sql.sql("""
        select arg_max(arm, standing([2.0, 1.999999, 2, 2][arm], draw_key(1, test, '', arm), arm, 7))
        from range(3000) as tests (test), generate_series(1, 4) as arms (arm)
        group by test
    """).fetchall()
    counts = Counter(picks)
    assert set(counts) == {(1,), (3,), (4,)}
    assert stats.chisquare(list(counts.values())).pvalue > 0.001


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=40), st.integers(-12, 12), st.randoms())
def test_a_total_is_accurate_and_the_same_in_any_order(sql, fractions, power, random):
    numbers = [round(each, 6) * 10.0**power for each in fractions]
    one, other = (
        sql.execute("select total(x) from unnest(?::double[]) as terms (x)", [given]).fetchone()[0]
        for given in (numbers, random.sample(numbers, len(numbers)))
    )
    assert one == other
    assert one == pytest.approx(math.fsum(numbers), abs=1e-14 * 10.0**power)


@pytest.mark.parametrize("size", [1e-60, 1e-25, 1e30, 1e120])
def test_a_total_holds_at_any_size(sql, size):
    found = sql.execute("select total(x * ?) from unnest([1.5e0, 2.25]) as terms (x)", [size]).fetchone()[0]
    assert found / size == pytest.approx(3.75)


@pytest.mark.parametrize("drawn", [9, 12, 15])
def test_likelihood_z_is_near_the_exact_mid_p_in_the_tail(sql, drawn):
    exact = stats.hypergeom(6000, 60, 600)
    z = value(sql, "likelihood_z(600, $1, 5400, $2)", drawn / 600, (60 - drawn) / 5400)
    assert stats.norm.sf(z) == pytest.approx(exact.sf(drawn) + exact.pmf(drawn) / 2, rel=0.15)


@pytest.mark.parametrize("side", [-1, 1])
def test_ratio_limit_is_the_nearest_root_of_fiellers_quadratic_on_its_side_or_null(sql, side):
    random = np.random.default_rng(1)
    for top, top_margin, bottom_margin, correlation in random.uniform([-2, 0, 0, -1], [2, 2, 2, 1], (100, 4)):
        shared = correlation * top_margin * bottom_margin
        roots = np.roots([1 - bottom_margin**2, -2 * (top - shared), top**2 - top_margin**2])
        beyond = sorted((x for x in roots[np.isreal(roots)].real if side * (x - top) > 0), key=lambda x: side * x)
        found = value(sql, "ratio_limit(?, ?, 1, ?, ?, ?)", top, top_margin, bottom_margin, correlation, side)
        assert found == (pytest.approx(beyond[0]) if beyond else None)
