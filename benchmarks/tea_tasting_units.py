"""A mean, a CUPED mean and a ratio by tea-tasting on lazy Polars: python tea_tasting_units.py FILE."""

import sys

import polars
import tea_tasting as tt

experiment = tt.Experiment(
    sessions=tt.Mean("sessions"),
    revenue=tt.Mean("revenue", "pre_revenue"),
    orders=tt.RatioOfMeans("orders", "sessions"),
)
print(experiment.analyze(polars.scan_parquet(sys.argv[1]), control="control"))
