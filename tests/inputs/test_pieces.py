"""What shows only at the end of a long table, or only in several files together."""

import numpy as np
import pandas as pd
import pytest

ROWS = 20_000
RANDOM = np.random.default_rng(7)
USERS = pd.DataFrame(
    {
        "user_id": np.arange(ROWS),
        "variant": RANDOM.choice(["control", "treatment"], ROWS),
        "retained": pd.array(RANDOM.random(ROWS) < 0.3, dtype="boolean"),
    }
)


def means(rows, experiment="export"):
    found = rows.dropna(subset="retained").groupby("variant").retained.agg(["size", "mean"])
    return {(experiment, arm): (size, round(float(mean), 9)) for arm, size, mean in found.itertuples()}


def save_by_arm(analyst, rows, layout):
    folder = analyst.folder / "export"
    folder.mkdir()
    if layout == "sheets":
        with pd.ExcelWriter(path := folder / "export.xlsx") as book:
            for arm, each in rows.groupby("variant"):
                each.to_excel(book, sheet_name=arm, index=False)
        return path
    if layout == "partitions":
        rows.to_parquet(folder, partition_cols=["variant"], index=False)
        return folder
    for arm, each in rows.groupby("variant"):
        each.to_csv(folder / f"{arm}.csv", index=False)
    return folder


@pytest.mark.parametrize("unknown", [range(17_000, ROWS), range(8_000, 9_000), range(0, ROWS, 10)])
@pytest.mark.parametrize("ending", [".parquet", ".csv"])
def test_a_flag_that_is_false_in_some_rows_and_empty_in_others_is_a_question(analyst, unknown, ending):
    rows, path = USERS.assign(retained=USERS.retained.mask(USERS.user_id.isin(unknown))), analyst.folder / "export"
    (rows.to_csv if ending == ".csv" else rows.to_parquet)(path.with_suffix(ending), index=False)
    assert analyst.build(path.with_suffix(ending), knows=["not measured"]).arms() == means(rows)


def test_a_few_empty_cells_beside_zeros_are_only_reported(analyst):
    rows = USERS.assign(retained=USERS.retained.mask(USERS.user_id < 30))
    assert analyst.build(rows).arms() == means(rows.fillna(False))
    assert "empty for 30 units" in analyst.rows("exclusions", "detail")[0][0]


def test_rows_that_are_marked_only_at_the_end_are_seen(analyst):
    rows = USERS.assign(is_bot=USERS.user_id >= ROWS - 300)
    assert analyst.build(rows, knows=["left out"]).arms() == means(rows[~rows.is_bot])


@pytest.mark.parametrize("layout", ["files", "sheets", "partitions"])
def test_a_trait_is_no_cluster_because_each_table_holds_one_arm(analyst, layout):
    rows = USERS[:6000].assign(referrer=RANDOM.choice([f"site {each}" for each in "abcdefghijklmn"], 6000))
    assert analyst.build(save_by_arm(analyst, rows, layout)).arms() == means(rows)


@pytest.mark.parametrize("layout", ["files", "sheets", "partitions"])
def test_clusters_are_seen_across_tables_that_each_hold_one_arm(analyst, layout):
    rows = USERS[:6000].assign(shop=lambda rows: rows.variant.str[0] + (rows.user_id % 15).astype(str))
    refusal = analyst.run("build", save_by_arm(analyst, rows, layout), "--out", analyst.folder / "out").stderr
    assert "--column cluster=shop" in refusal


@pytest.mark.parametrize("layout", ["files", "sheets", "partitions"])
def test_experiments_are_seen_across_tables_that_each_hold_one_arm(analyst, layout):
    is_early = RANDOM.random(6000) < np.where(USERS.variant[:6000] == "control", 0.85, 0.15)
    rows = USERS[:6000].assign(wave=np.where(is_early, "spring", "autumn"))
    analyst.build(save_by_arm(analyst, rows, layout), knows=["each wave is an experiment"])
    assert analyst.arms() == means(rows[is_early], "spring") | means(rows[~is_early], "autumn")


def test_assignments_beside_their_orders_are_told_how_to_join(analyst):
    orders = USERS[USERS.retained][["user_id"]].assign(revenue=2, created_at="2024-03-09")
    orders = pd.concat([orders, orders[::2].assign(revenue=7, created_at="2024-02-01")])
    analyst.save(USERS[["user_id", "variant"]].assign(assigned_at="2024-03-01"), "two/assignments.csv")
    folder = analyst.save(orders, "two/orders.csv").parent
    refusal = analyst.run("build", folder, "--out", analyst.folder / "out").stderr
    query = refusal[refusal.index("select *") : refusal.index("(user_id)") + len("(user_id)")]
    analyst.build(analyst.save(query, "two/export.sql"))
    assert analyst.arms() == means(USERS.assign(retained=2 * USERS.retained))


def test_names_from_flattened_records_take_their_roles(analyst):
    rows = USERS[:200].rename(columns={"user_id": "properties.distinct_id", "variant": "properties.Variant name"})
    assert analyst.build(pd.concat([rows, rows])).arms() == means(USERS[:200])


def test_a_status_in_another_language_is_offered_as_the_outcome(analyst):
    rows = pd.DataFrame(
        {
            "Grupo": USERS.variant[:900].map({"control": "Controle", "treatment": "Teste"}),
            "Origem": RANDOM.choice(["Google", "Indicação"], 900),
            "Status": np.where(USERS.retained[:900], "Ganho", RANDOM.choice(["Perdido", "Aberto"], 900)),
            "Valor": RANDOM.integers(100, 900, 900),
        }
    )
    analyst.build(rows, knows=["Status is Ganho, and higher", "no metric"])
    assert list(analyst.arms().values()) == list(means(USERS[:900]).values())


@pytest.mark.parametrize("names", [None, "part-{i}.parquet"])
def test_the_partitions_and_later_additions_of_a_data_set_are_one_experiment(analyst, names):
    rows, folder = USERS.assign(country=RANDOM.choice(["DE", "FR"], ROWS)), analyst.folder / "export"
    for piece in [rows] if names else [rows[:9000], rows[9000:]]:
        piece.to_parquet(folder, partition_cols=["country"], basename_template=names, index=False)
    assert analyst.build(folder).arms() == means(rows)


@pytest.mark.parametrize("name", ["data.csv", "part-0.csv", "part-0.parquet"])
def test_partitions_that_may_be_experiments_are_a_question(analyst, name):
    pieces = {"blue": USERS[:3000], "bold": USERS[3000:6000]}
    for drive, rows in pieces.items():
        path = analyst.save(rows, f"export/drive={drive}/{name}")
        if name.endswith(".parquet"):
            rows.to_parquet(path, index=False)
    analyst.build(path.parents[1], knows=["each drive is an experiment"])
    assert analyst.arms() == means(pieces["blue"], "blue") | means(pieces["bold"], "bold")


@pytest.mark.parametrize("row", ["{at},{arm},yes,web", "u{at},{arm},yes,web"])
def test_a_row_that_says_treatment_is_no_header(analyst, row):
    rows = [row.format(at=at, arm=["control", "treatment"][at % 2]) for at in range(8)]
    analyst.build("\n".join(["uid,cell,converted,channel", *rows]))
    assert analyst.arms() == {("export", "control"): (4, 1), ("export", "treatment"): (4, 1)}
