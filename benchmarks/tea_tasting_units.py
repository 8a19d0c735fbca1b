"""A mean, a CUPED mean and a ratio by tea-tasting: python tea_tasting_units.py BACK_END FILE."""

import sys

import tea_tasting as tt

back_end, file = sys.argv[1:]
if back_end == "polars":
    import polars

    rows = polars.scan_parquet(file)
elif back_end == "duckdb":
    import ibis

    rows = ibis.duckdb.connect().read_parquet(file)
else:
    import pyarrow.parquet

    rows = pyarrow.parquet.read_table(file, columns=["variant", "sessions", "orders", "revenue", "pre_revenue"])

experiment = tt.Experiment(
    sessions=tt.Mean("sessions"),
    revenue=tt.Mean("revenue", "pre_revenue"),
    orders=tt.RatioOfMeans("orders", "sessions"),
)
print(experiment.analyze(rows, control="control"))
