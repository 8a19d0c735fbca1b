"""The exploratory split against reference values from an independent NumPy analysis and the published study."""

import pytest
from histories import row, rows


def near(value, points):
    return pytest.approx(value / 100, abs=points / 100)


def test_corpus(upworthy):
    corpus = row(upworthy, "select experiments, arms, units, conversions, median_units from corpus")
    assert list(corpus.values()) == [4861, 22_607, 80_970_235, 1_229_791, 3123]
    varied = dict(upworthy.table("corpus_by_variation").fetchall())
    assert varied == {"headline": 2301, "image": 1424, "both": 298, "neither": 838}
    assert row(upworthy, "select sum(row_count) n from exclusion_summary")["n"] == 22_666 - 22_607


def test_curse(upworthy):
    curse = {(each["selection_share"], each["slice"]): each for each in rows(upworthy, "from curse")}
    every, significant = curse[0.5, "all"], curse[0.5, "significant"]
    assert (every["apparent_lift"], every["held_out_lift"]) == (near(31.7, 0.5), near(14.1, 0.5))
    assert (every["pooled_apparent_lift"], every["pooled_held_out_lift"]) == (
        near(30.5, 0.5),
        near(15.6, 0.5),
    )
    assert (every["significant_share"], every["wins_again"]) == (near(39.0, 0.8), near(43.6, 0.8))
    assert (significant["apparent_lift"], significant["held_out_lift"]) == (near(51.3, 0.8), near(26.5, 0.8))
    lost = [curse[share, "all"]["share_lost"] for share in (0.3, 0.5, 0.7)]
    assert lost == [near(67, 1.5), near(55, 1.5), near(47, 1.5)]


def test_shrinkage(upworthy):
    assert row(upworthy, "select avg(concentration) k from shrinkage_fits")["k"] == pytest.approx(2410, abs=150)
    scores = {(each["estimator"], each["slice"]): each for each in rows(upworthy, "from estimators")}
    for name, bias, among_significant, rmse, mae in [
        ("observed", 12.9, 15.9, 0.0053, 0.0040),
        ("beta_binomial", -2.9, -6.1, 0.0047, 0.0034),
        ("test_average", -13.5, -20.9, 0.0057, 0.0040),
    ]:
        assert scores[name, "all"]["relative_bias"] == near(bias, 0.4)
        assert scores[name, "significant"]["relative_bias"] == near(among_significant, 0.4)
        assert (scores[name, "all"]["rmse"], scores[name, "all"]["mae"]) == pytest.approx((rmse, mae), abs=1e-4)


@pytest.mark.parametrize(
    ("rule", "published"),
    [
        ("fixed_horizon", [4.9, 5.0, 4.9, 5.0, 5.0]),
        ("peek_every_look", [4.9, 8.2, 13.6, 17.9, 21.5]),
        ("obrien_fleming", [4.9, 4.9, 4.8, 4.9, 4.7]),
        ("pocock", [4.9, 4.6, 4.3, 3.9, 3.6]),
        ("msprt", [0.03, 0.03, 0.05, 0.06, 0.06]),
    ],
)
def test_peeking_on_nulls(upworthy, rule, published):
    got = rows(upworthy, f"from peeking_null where rule = '{rule}' order by looks")
    assert [each["false_positive_rate"] for each in got] == [near(rate, 0.7) for rate in published]


@pytest.mark.parametrize(
    ("rule", "declares", "holds", "lost"),
    [
        ("fixed_horizon", 17.1, 87.1, 42),
        ("peek_every_look", 30.4, 77.5, 71),
        ("obrien_fleming", 16.4, 87.0, 50),
        ("pocock", 13.1, 87.1, 57),
        ("msprt", 1.6, 96.8, 37),
    ],
)
def test_peeking_on_pairs(upworthy, rule, declares, holds, lost):
    got = row(upworthy, f"select declares, direction_holds, share_lost from peeking_pairs where rule = '{rule}'")
    assert list(got.values()) == [near(declares, 1.5), near(holds, 2.5), near(lost, 10)]


def test_msprt_widths(upworthy):
    sweep = {round(each["width"], 4): each for each in rows(upworthy, "from msprt_sweep")}
    assert [width for width in sweep if sweep[width]["is_fitted"]] == [pytest.approx(0.0036, abs=2e-4)]
    for width, false, declares in [
        (0.001, 0, 0.01),
        (0.005, 0.16, 3.0),
        (0.01, 0.44, 5.2),
        (0.02, 0.57, 5.3),
    ]:
        assert (sweep[width]["false_positive_rate"], sweep[width]["declares"]) == (
            near(false, 0.15),
            near(declares, 0.6),
        )


def test_identical_arms(upworthy):
    got = {each["arms"]: each for each in rows(upworthy, "from identical_arms")}
    for arms, rate, lift in [(2, 4.8, 7.6), (4, 11.0, 21.7), (6, 17.9, 33.9), (10, 30.4, 55.2)]:
        assert (got[arms]["significant_rate"], got[arms]["apparent_lift"]) == (
            near(rate, 1.5),
            near(lift, 1.5),
        )
    assert [each["corrected_rate"] for each in got.values()] == [near(5, 0.7)] * 11


def test_power(upworthy):
    got = row(upworthy, "from power_summary")
    assert (got["detectable_lift"], got["textbook_lift"]) == (near(68.8, 0.1), near(59.5, 0.1))
    assert got["held_out_lift"] == near(11.9, 0.5)
    assert (got["powered_share"], got["realised_power"]) == (near(4.5, 0.4), near(8.7, 0.4))
    assert got["traffic_multiple"] == pytest.approx(28, abs=2.5)
